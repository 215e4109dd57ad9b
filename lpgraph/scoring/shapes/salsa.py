"""The scorer behind `wtf_salsa`: a circle of trust by personalised PageRank, then SALSA from it."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints
from lpgraph.core.errors import LpgraphError
from lpgraph.core.topology import Topology
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.columns import Columns, by_lane, indicators, sparse, sums_of_squares, times
from lpgraph.scoring.shapes.push import Push

ALPHA = 0.85
TOLERANCE = 1e-10
MOST_STEPS = 10_000
PUSHES_PER_HUB = 100


class OneWayWalk(Columns):
    """PageRank from each source along the arcs, to a factor, accurately for its nearest `wanted` nodes."""

    passes = 200.0
    way_out = "pass approximate=True"

    def __init__(self, graph: Topology, split: Floats, wanted: int) -> None:
        super().__init__(graph)
        self.matrix, self.wanted = sparse(quantities.incoming(graph), ALPHA, split), wanted

    def columns(self, sources: Ints) -> Floats:
        term = indicators(self.graph.size, sources)
        total, goals = term.copy(), sums_of_squares(term)
        reached = np.ones(len(goals))
        widening = np.ones(len(goals), dtype=bool)
        while True:
            term = times(self.matrix, term)
            total += term
            squares = sums_of_squares(term)
            if widening.any():  # the wanted nodes that are reached last set the scale of what matters
                before, reached = reached, np.count_nonzero(by_lane(total), axis=0)
                widening &= (reached > before) & (before <= self.wanted)
                goals[widening] = squares[widening]
            done = squares <= goals * TOLERANCE**2
            if done.all():
                return total
            by_lane(term)[:, done & (squares > 0)] = 0.0


class Salsa(Scorer):
    wanted_blocks = 1

    def __init__(self, graph: Topology, circle: int, restart: float, approximate: bool) -> None:
        super().__init__(graph)
        self.circle, self.restart = min(circle, max(graph.size, 1)), restart
        self.split = quantities.inverse(quantities.degrees(graph, True))
        self.trust: Scorer = OneWayWalk(graph, self.split, circle)
        if approximate:
            ends = np.full(graph.size, 0.5), np.ones(graph.size)
            self.trust = Push(
                graph, graph.arcs, ALPHA * self.split, ends, PUSHES_PER_HUB * self.circle, gathering=0
            )
            self.approximate = f"in choosing the circle of trust, {self.trust.approximate}"
        self.anyone = Allowed(Csr.of(csr_array((graph.size, graph.size))))
        self.block_work = 16 * max(graph.size, 1)

    def rows(self, sources: Ints) -> csr_array:
        targets, scores = [np.empty(0, np.int32)], [np.empty(0)]
        for hubs in self._hubs(sources):
            followees, arcs, sent = self._settle(hubs)
            found = arcs.T @ sent
            targets.append(followees[found > 0])
            scores.append(found[found > 0])
        parts = np.concatenate(scores), np.concatenate(targets), np.cumsum(list(map(len, targets)))
        return csr_array(parts, shape=(len(sources), self.graph.size))

    def top_work(self, sources: Ints) -> Floats:
        self.trust.top_work(sources)  # it refuses what would take too long
        return self.work(sources)

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        self.trust.pair_work(sources, targets)
        return super().pair_work(sources, targets)

    def explain(self, source: int, target: int) -> Evidence:
        (hubs,) = self._hubs(np.array([source]))
        followees, arcs, sent = self._settle(hubs)
        shares = sent * (arcs @ (followees == target))
        shown = (shares > 0) & (hubs != source)
        return Evidence(hubs[shown].tolist(), shares[shown])

    def _hubs(self, sources: Ints) -> list[Ints]:
        """For each source, itself and then its circle."""
        lists = self.trust.top(sources, self.circle, self.anyone)
        circles = np.split(lists.targets, np.cumsum(lists.counts))
        return [np.append(source, circle) for source, circle in zip(sources, circles, strict=False)]

    def _settle(self, hubs: Ints) -> tuple[Ints, csr_array, Floats]:
        """The hubs' followees, the arcs between the two, and what each hub sends along each of its arcs."""
        rows, split = self.graph.arcs[hubs], self.split[hubs]
        followees, columns, followers = np.unique(rows.indices, return_inverse=True, return_counts=True)
        arcs = csr_array((np.ones(rows.nnz), columns, rows.indptr), shape=(len(hubs), len(followees)))
        back, kept = arcs.T.tocsr(), (1 - self.restart) / followers
        held = (hubs == hubs[0]).astype(float)
        for _ in range(MOST_STEPS):
            before, held = held, arcs @ (back @ (held * split) * kept)
            held[0] += self.restart
            if np.abs(held - before).sum() < TOLERANCE:
                return followees, arcs, held * split
        raise LpgraphError(f"SALSA did not converge in {MOST_STEPS:,} steps; raise restart")
