"""Sums over walks of a few steps."""

from collections.abc import Mapping

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.errors import InputError
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer
lazy from lpgraph.kernels import walks
lazy from lpgraph.kernels.walks import Walks

# With more paths than this, an explanation groups them by the target's neighbours.
MOST_PATHS = 100
FUSED_GAIN = 32


class Series(Scorer):
    """The sum over walks from x to y of `by_length`, their weights, and `inner` of the nodes between.

    The reach is the ends of the walks whose length `by_length` holds. `paths` counts only those that repeat
    no node, of length 3 alone. `outward` counts those that are shortest up to their last step, each with
    the `inner` of its source in place of `by_length`.
    """

    def __init__(
        self,
        graph: Topology,
        by_length: Mapping[int, float],
        inner: Floats | None = None,
        *,
        weighted: bool = False,
        directed: bool = False,
        paths: bool = False,
        outward: bool = False,
    ) -> None:
        super().__init__(graph)
        self.directed, self.paths = directed and graph.kind != "undirected", paths
        # A follower is a candidate, and the kernels for whole rows would count the walks through it.
        self.mends_rows = paths and graph.kind == "directed"
        self.weighted, self.longest = weighted and graph.weighted, max(by_length, default=1)
        weights = quantities.adjacency(graph, self.directed, True).data if self.weighted else np.empty(0)
        factors = np.array([by_length.get(length, np.nan) for length in range(self.longest + 1)], float)
        links = Csr.of(quantities.neighbours(graph, self.directed))
        self.walks = Walks(links, weights, np.ones(graph.size) if inner is None else inner, factors, outward)
        self.block_work = max(2**21, graph.size)
        if self.weighted and inner is None:
            strongest = quantities.adjacency(graph, self.directed, True).sum(axis=1).max(initial=1.0)
            if self.longest * np.log10(strongest) > 290:
                raise InputError("these weights are too large to multiply along a walk; scale them down")

    def work(self, sources: Ints) -> Floats:
        steps = quantities.steps(self.graph, self.directed, self.longest, sources)
        return 8 + np.maximum(np.minimum(steps, self.graph.size), steps / FUSED_GAIN)

    def top_work(self, sources: Ints) -> Floats:
        if self.mends_rows:
            return self.work(sources)
        return 1 + quantities.steps(self.graph, self.directed, self.longest, sources) / FUSED_GAIN

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        once = quantities.steps(self.graph, self.directed, self.longest - 1, sources) / FUSED_GAIN
        return np.asarray(2 + once * (np.diff(sources, prepend=-1) != 0))

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        if self.mends_rows:
            return super().top(sources, k, allowed)
        return Lists.from_kernel(sources, walks.top(self.walks, unsigned(sources), allowed, k))

    def rows(self, sources: Ints) -> csr_array:
        parts = walks.rows(self.walks, unsigned(sources), int(self.work(sources).sum()))
        found = csr_array(parts, shape=(len(sources), self.graph.size))
        if not self.mends_rows:
            return found
        linked = self._arcs()[sources]
        found -= found.multiply(linked)
        linked.data = self.pairs(sources[quantities.row_numbers(linked)], linked.indices)
        return found + linked

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        back = Csr.of(quantities.incoming(self.graph)) if self.directed else self.walks.links
        weights = self._arcs().T.tocsr().data if self.directed and self.weighted else self.walks.weights
        return walks.pairs(self.walks, back, weights, self.paths, unsigned(sources), unsigned(targets))

    def explain(self, source: int, target: int) -> Evidence:
        if self.longest > 3 or self.walks.outward:
            return self._by_neighbour(source, target)
        return grouped(self.short_walks(source, target))

    def short_walks(self, source: int, target: int) -> Evidence:
        """The walks of two and three steps. Those that repeat an end are left to the remainder."""
        arcs, inner = self._arcs(), self.walks.inner
        by_length = np.nan_to_num(np.append(self.walks.by_length, [0, 0]))
        first, last = arcs[[source]].toarray().ravel(), arcs[:, [target]].toarray().ravel()
        first[target] = last[source] = 0
        shared = np.flatnonzero((first > 0) & (last > 0) & (by_length[2] != 0))
        twos = by_length[2] * first[shared] * inner[shared] * last[shared]
        starts, ends = np.flatnonzero(first), np.flatnonzero(last * by_length[3])
        middle = arcs[starts][:, ends].tocoo()
        p, q = starts[middle.row], ends[middle.col]
        threes = by_length[3] * first[p] * inner[p] * middle.data * inner[q] * last[q]
        return Evidence(
            [*shared.tolist(), *zip(p.tolist(), q.tolist(), strict=True)], np.concatenate([twos, threes])
        )

    def _by_neighbour(self, source: int, target: int) -> Evidence:
        senders, accumulator = walks.new_senders(self.graph.size)
        count = walks.find_senders(self.walks, np.uint32(source), senders, accumulator)  # type: ignore[arg-type]
        nodes = senders.nodes[:count].view(np.int32)
        sent = senders.amounts[:count] * self._arcs()[:, [target]].toarray().ravel()[nodes]
        shown = (sent > 0) & (nodes != source)
        return Evidence(nodes[shown].tolist(), sent[shown])

    def _arcs(self) -> csr_array:
        return quantities.adjacency(self.graph, self.directed, self.weighted)


class Sum(Scorer):
    """A scorer over common neighbours, plus a series whose reach includes the other's."""

    def __init__(self, local: Scorer, series: Series) -> None:
        super().__init__(series.graph)
        self.local, self.series, self.block_work = local, series, series.block_work

    def rows(self, sources: Ints) -> csr_array:
        return self.local.rows(sources) + self.series.rows(sources)

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        return self.local.pairs(sources, targets) + self.series.pairs(sources, targets)

    def work(self, sources: Ints) -> Floats:
        return self.local.work(sources) + self.series.work(sources)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return self.local.pair_work(sources, targets) + self.series.pair_work(sources, targets)

    def explain(self, source: int, target: int) -> Evidence:
        near, far = self.local.explain(source, target), self.series.short_walks(source, target)
        return grouped(Evidence([*near.via, *far.via], np.append(near.contributions, far.contributions)))


def grouped(evidence: Evidence) -> Evidence:
    """Paths as they are if they are few, and otherwise added up by their last inner node."""
    if len(evidence.via) <= MOST_PATHS:
        return evidence
    nodes, groups = np.unique(
        [via[-1] if isinstance(via, tuple) else via for via in evidence.via], return_inverse=True
    )
    return Evidence(nodes.tolist(), np.bincount(groups, evidence.contributions).astype(float))
