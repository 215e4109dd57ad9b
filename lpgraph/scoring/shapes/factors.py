"""Scores that are inner products of a vector per node."""

import numpy as np

from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.topology import Topology
from lpgraph.scoring.scorer import Scorer


class Factors(Scorer):
    """s(x, y) = left[x] . right[y]. With `groups`, the reach is the pairs of one group."""

    def __init__(self, graph: Topology, left: Floats, right: Floats, groups: Ints | None = None) -> None:
        super().__init__(graph)
        self.left, self.right, self.groups = left, right, groups
        self.block_work = max(2**21, 32 * graph.size)

    def rows(self, sources: Ints) -> Floats:
        with one_blas_thread():
            rows = self.left[sources] @ self.right.T
        if self.groups is not None:
            np.putmask(rows, self.groups[sources, None] != self.groups, -np.inf)
        return rows

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        scores: Floats = np.einsum("ij,ij->i", self.left[sources], self.right[targets])
        if self.groups is not None:
            scores[self.groups[sources] != self.groups[targets]] = 0.0
        return scores

    def pair_order(self, sources: Ints) -> slice:
        return slice(None)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return np.full(len(sources), 1.0 + self.left.shape[1])
