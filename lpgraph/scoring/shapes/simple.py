"""Scorers that only look something up."""

import numpy as np
from scipy.sparse import csr_array

from lpgraph.core.allowed import Allowed, known_pairs
from lpgraph.core.arrays import Floats, Ints, unsigned
from lpgraph.core.quantities import row_sizes
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Scorer


class Matrix(Scorer):
    """Scores that are already a sparse matrix."""

    def __init__(self, graph: Topology, scores: csr_array) -> None:
        super().__init__(graph)
        self.scores = scores

    def rows(self, sources: Ints) -> csr_array:
        return self.scores[sources]

    def work(self, sources: Ints) -> Floats:
        return 8 + np.asarray(row_sizes(self.scores)[sources], np.float64)


class ByTarget(Scorer):
    """A score for each target, the same from every source."""

    def __init__(self, graph: Topology, scores: Floats) -> None:
        super().__init__(graph)
        self.scores = scores
        self.order = unsigned(np.argsort(-scores, kind="stable"))
        self.passed_over = row_sizes(known_pairs(graph))

    def rows(self, sources: Ints) -> Floats:
        return np.tile(self.scores, (len(sources), 1))

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        return self.scores[targets]

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        from lpgraph.kernels.selection import best_in_order

        return Lists.from_kernel(
            sources, best_in_order(unsigned(sources), self.order, self.scores, allowed, k)
        )

    def top_work(self, sources: Ints) -> Floats:
        return 8 + np.asarray(self.passed_over[sources], np.float64)
