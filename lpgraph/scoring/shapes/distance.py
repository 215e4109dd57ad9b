"""Scores that fall with the distance between two nodes."""

import numpy as np

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.neighbourhood import Neighbourhood
lazy from lpgraph.kernels import distances
lazy from lpgraph.kernels.distances import Closeness


class Distance(Scorer):
    """`by_distance` holds the score at distance 1, 2 and so on. Each common neighbour adds `per_common`."""

    def __init__(
        self, graph: Topology, by_distance: Floats, *, per_common: float = 0.0, out_of_reach: float = 0.0
    ) -> None:
        super().__init__(graph)
        self.links, self.out_of_reach = quantities.neighbours(graph), out_of_reach
        self.closeness = Closeness(Csr.of(self.links), np.append(out_of_reach, by_distance), per_common)
        self.common = Neighbourhood(graph, Formula("c")) if per_common else None
        self.block_work = max(2**22, 4 * graph.size)

    def rows(self, sources: Ints) -> Floats:
        rows = np.full((len(sources), self.graph.size), -np.inf)
        distances.fill_rows(self.closeness, unsigned(sources), Allowed(self.closeness.links), rows)
        return rows

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        return Lists.from_kernel(sources, distances.top(self.closeness, unsigned(sources), allowed, k))

    def top_work(self, sources: Ints) -> Floats:
        # A narrow filter makes a search cover the whole graph, and even then a block must be short.
        return np.asarray(quantities.steps(self.graph, False, 2, sources) / 8 + 1 + self.links.nnz / 256)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        scores = self.closeness.by_distance[self._distances(sources, targets)]
        if self.common is not None:
            scores += self.closeness.per_common * self.common.pairs(sources, targets)
        return scores

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return np.full(len(sources), 8 + self.links.nnz**0.5 / 4)

    def explain(self, source: int, target: int) -> Evidence:
        """Equal shares for the target's neighbours that are on a shortest path, or common if it is linked."""
        ends = np.append(self.links[[target]].indices, target)
        *steps, distance = self._distances(np.full(len(ends), source), ends)
        via = ends[:-1][np.equal(steps, distance - 1)] if distance > 1 else ends[:0]
        share = self.pairs(np.array([source]), ends[-1:])[0] / max(len(via), 1)
        if distance == 1 and self.common is not None:
            via, share = ends[:-1][np.equal(steps, 1)], self.closeness.per_common
        return Evidence(via.tolist(), np.full(len(via), share))

    def _distances(self, sources: Ints, targets: Ints) -> Ints:
        most = len(self.closeness.by_distance) - 1
        return distances.distances(self.closeness.links, unsigned(sources), unsigned(targets), most)
