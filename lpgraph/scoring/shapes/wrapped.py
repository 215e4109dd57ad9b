"""Scorers that are built on another one."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Rows, Scorer, best_of

NOTHING_KNOWN = np.empty(0, np.uint32)


def any_other_node(graph: Topology) -> Allowed:
    return Allowed(Csr(np.zeros(graph.size + 1, np.uint32), NOTHING_KNOWN))


class Elsewhere(Scorer):
    """A scorer of a changed network, as one of the original, whose links stay the known ones."""

    def __init__(self, graph: Topology, scorer: Scorer) -> None:
        super().__init__(graph)
        self.scorer, self.block_work, self.out_of_reach = scorer, scorer.block_work, scorer.out_of_reach
        self.approximate, self.note, self.wanted_blocks = (
            scorer.approximate,
            scorer.note,
            scorer.wanted_blocks,
        )

    def rows(self, sources: Ints) -> Rows:
        return self.scorer.rows(sources)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        return self.scorer.pairs(sources, targets)

    def score_pairs(self, sources: Ints, targets: Ints) -> Floats:
        return self.scorer.score_pairs(sources, targets)

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        return self.scorer.top(sources, k, allowed)

    def explain(self, source: int, target: int) -> Evidence:
        return self.scorer.explain(source, target)

    def work(self, sources: Ints) -> Floats:
        return self.scorer.work(sources)

    def top_work(self, sources: Ints) -> Floats:
        return self.scorer.top_work(sources)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return self.scorer.pair_work(sources, targets)


class Bigrams(Scorer):
    """The links from the `size` nodes that are most like the source by `base`, its neighbours included."""

    def __init__(self, base: Scorer, size: int, by_score: bool) -> None:
        super().__init__(base.graph)
        self.base, self.size, self.by_score = base, min(size, base.graph.size), by_score
        self.approximate, self.note, self.block_work = base.approximate, base.note, base.block_work
        self.links = quantities.adjacency(base.graph)

    def rows(self, sources: Ints) -> csr_array:
        return self._similar(sources) @ self.links

    def explain(self, source: int, target: int) -> Evidence:
        shares = self._similar(np.array([source], np.int32)).multiply(self.links[[target]]).tocsr()
        return Evidence(shares.indices.tolist(), shares.data)

    def work(self, sources: Ints) -> Floats:
        mean_degree: float = self.links.nnz / self.graph.size
        return self.base.work(sources) + self.size * (1 + mean_degree)

    def _similar(self, sources: Ints) -> csr_array:
        near = self.links[sources]
        apart = self.base.top(sources, self.size, Allowed(Csr.of(self.links)))
        rows = np.append(quantities.row_numbers(near), np.repeat(np.arange(len(sources)), apart.counts))
        scores = np.append(self.base.pairs(sources[rows[: near.nnz]], near.indices), apart.scores)
        # A base whose scores start below zero counts whatever it reaches.
        kept = scores > (self.base.out_of_reach if np.isfinite(self.base.out_of_reach) else 0)
        ends = rows[kept].astype(np.int32), np.append(near.indices, apart.targets)[kept]
        best = best_of(
            sources, csr_array((scores[kept], ends), near.shape), self.size, any_other_node(self.graph)
        )
        starts = np.append(0, np.cumsum(best.counts)).astype(np.int32)
        return csr_array(
            (best.scores if self.by_score else np.ones(starts[-1]), best.targets, starts), near.shape
        )
