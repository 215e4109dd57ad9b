"""Scores that are inner products of a vector per node."""

from dataclasses import replace

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Floats, Ints, comparable
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.shapes.columns import at_least
from lpgraph.scoring.shapes.simple import ByTarget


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


class RankOne(Factors):
    """v[x] v[y] within a group, for a v that is not negative. All of a group's lists have one order."""

    groups: Ints

    def __init__(self, graph: Topology, vector: Floats, groups: Ints) -> None:
        super().__init__(graph, vector[:, None], vector[:, None], groups)
        self.vector, self.ranked = vector, ByTarget(graph, comparable(vector))

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        source_group, target_group = (
            (allowed.source_group, allowed.target_group) if len(allowed.target_group) else (0, 0)
        )
        own = self.groups.astype(np.int64) << 32
        codes = np.unique(np.append(own + source_group, own + target_group), return_inverse=True)[1]
        of_sources, of_targets = np.split(codes.astype(np.int32), 2)
        found = self.ranked.top(sources, k, Allowed(allowed.known, of_sources, of_targets))
        return at_least(replace(found, scores=self.pairs(found.row_sources(), found.targets)), allowed.floor)

    def top_work(self, sources: Ints) -> Floats:
        return self.ranked.top_work(sources)
