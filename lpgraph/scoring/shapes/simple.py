"""Scorers that only look something up."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core.allowed import Allowed, known_pairs
from lpgraph.core.arrays import Floats, Ints, unsigned
from lpgraph.core.quantities import row_sizes
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.kernels.selection import best_in_order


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
        order, groups = self.order, np.zeros(self.graph.size, np.int32)
        if len(allowed.target_group):
            order = order[allowed.target_group.take(order) >= 0]
            order = order.take(np.argsort(allowed.target_group.take(order), kind="stable"))
            groups = allowed.target_group.take(order)
        best = best_in_order(unsigned(sources), order, groups, self.scores, allowed, k)
        return Lists.from_kernel(sources, best)

    def top_work(self, sources: Ints) -> Floats:
        return 8 + np.asarray(self.passed_over[sources], np.float64)
