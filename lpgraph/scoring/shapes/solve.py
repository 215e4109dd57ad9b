"""Scores that solve a sparse, symmetric system for each source.

Conjugate gradients treat twin nodes alike at every step, so their scores tie. They go on until the residual
is far below the smallest score that was asked for, however small that is.
"""

from collections.abc import Callable

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Floats, Ints
from lpgraph.core.errors import LpgraphError
from lpgraph.core.topology import Topology
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, best_of
from lpgraph.scoring.shapes.columns import (
    Columns,
    arrivals,
    at_least,
    by_lane,
    indicators,
    new_block,
    sparse,
    sums_of_squares,
    times,
)
lazy from lpgraph.kernels.iteration import GOAL, RESIDUAL, Sparse, descend

TOLERANCE = 1e-11
# A list's bound allows for its least favourable target, and overstates the error a hundredfold.
LIST_SLACK = 8
MOST_STEPS = 10_000
# Right-hand sides start this large, so that squared residuals can fall by 540 orders of magnitude.
HEADROOM = 2.0**400
SMALLEST_GOAL = 1e-150


class Solver:
    """(I - N) u = b for a block, where N is `matrix`, times `first` if that is given. It uses b's memory."""

    def __init__(self, matrix: Sparse, block: Floats, first: Sparse | None = None) -> None:
        size, width = by_lane(block).shape
        self.solution, self.direction, self.image = (new_block(size, width) for _ in range(3))
        self.residual, self.direction[:] = block, block
        self.matrix, self.first, self.steps = matrix, first, 0
        self.numbers = new_block(6, width)
        self.squares, self.goals = (by_lane(self.numbers)[row] for row in (RESIDUAL, GOAL))
        self.squares[:] = sums_of_squares(block)

    @property
    def residuals(self) -> Floats:
        """The norm of each lane's residual."""
        return np.asarray(np.sqrt(self.squares))

    def reach(self, goals: Floats) -> None:
        """Go on until the residuals are this small."""
        self.goals[:] = goals**2
        unfinished = (self.squares > self.goals).any()
        while unfinished and self.steps < MOST_STEPS:
            times(
                self.matrix,
                self.direction if self.first is None else times(self.first, self.direction),
                self.image,
            )
            unfinished = descend(self.solution, self.residual, self.direction, self.image, self.numbers)
            self.steps += 1
        if unfinished or not np.isfinite(self.squares).all():
            raise LpgraphError(
                f"the solver did not converge in {self.steps:,} steps; move the method's parameter away from "
                "its limit, leave out weights that differ hugely, or use random_walk_restart at its defaults"
            )

    def smallest_entries(self) -> Floats:
        """Each lane's, in absolute value: 0 while the solution is still spreading to new nodes."""
        solution = by_lane(self.solution)
        touched = (solution != 0) | (by_lane(self.residual) != 0)
        return np.asarray(np.where(touched, np.abs(solution), np.inf).min(axis=0, initial=np.inf))


class Solve(Columns):
    """Entries of (I - N)^-1, for a symmetric N whose eigenvalues are below 1."""

    unit = 1 / HEADROOM
    first: Sparse | None = None

    def __init__(self, graph: Topology, matrix: Sparse, ends: tuple[Floats, Floats] | None = None) -> None:
        super().__init__(graph, ends)
        self.matrix = matrix
        self.largest_ends = [end.max(initial=0) for end in self.ends]

    def right_side(self, sources: Ints) -> Floats:
        return indicators(self.graph.size, sources, HEADROOM)

    def columns(self, sources: Ints) -> Floats:
        return self._solve(sources, lambda solution: np.zeros(len(sources)))

    def chunk_top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        (a, b), (most_a, most_b) = self.ends, self.largest_ends
        per_score = LIST_SLACK * quantities.inverse(a[sources] * most_b + b[sources] * most_a) / self.unit
        rows = np.empty((len(sources), self.graph.size))
        lists: Lists

        def last_listed(solution: Floats) -> Floats:
            nonlocal lists  # the floor is left out, since it must not change any score
            lists = best_of(
                sources, self.to_rows(solution, sources, rows), k, allowed._replace(floor=-np.inf)
            )
            last = np.append(0.0, np.abs(lists.scores))[np.cumsum(lists.counts)]
            return np.where(lists.counts == k, last * per_score, 0.0)

        self._solve(sources, last_listed)
        return at_least(lists, allowed.floor)

    def chunk_pairs(self, sources: Ints, lanes: Ints, targets: Ints) -> Floats:
        def smallest_asked(solution: Floats) -> Floats:
            smallest = np.full(len(sources), np.inf)
            np.minimum.at(smallest, lanes, np.abs(by_lane(solution)[targets, lanes]))
            return smallest

        (a, b), starts = self.ends, sources[lanes]
        found = by_lane(self._solve(sources, smallest_asked))[targets, lanes] * self.unit
        return np.asarray(found * (a[starts] * b[targets] + b[starts] * a[targets]))

    def explain(self, source: int, target: int) -> Evidence:
        before = self.before_last_step(source, self.columns(sources := np.array([source])))
        return arrivals(self.matrix, before, source, target, self.pairs(sources, np.array([target]))[0])

    def before_last_step(self, source: int, column: Floats) -> Floats:
        """The vector whose product with `matrix` is the column, except at the source."""
        return column

    def _solve(self, sources: Ints, smallest_wanted: Callable[[Floats], Floats]) -> Floats:
        """`smallest_wanted` gives the size of each source's least entry that matters, or 0 if all do."""
        solver = Solver(self.matrix, self.right_side(sources), self.first)
        goals, used = solver.residuals * TOLERANCE, slice(len(sources))
        while True:
            solver.reach(goals)
            residuals, wanted = solver.residuals[used], smallest_wanted(solver.solution)
            if not wanted.all():
                wanted = np.where(wanted > 0, wanted, solver.smallest_entries()[used])
            needed = np.maximum(wanted * TOLERANCE, SMALLEST_GOAL)
            if (residuals <= needed).all():
                return solver.solution
            # An entry below the residual may be far off, so look again before chasing it.
            goals[used] = np.where(residuals <= needed, np.inf, np.maximum(needed * 0.9, residuals * 1e-16))


class Ridge(Solve):
    """Rows of A - A (I + alpha A'A)^-1."""

    passes = 150.0

    def __init__(self, graph: Topology, alpha: float) -> None:
        self.arcs: csr_array = quantities.neighbours(graph, True)
        super().__init__(graph, sparse(quantities.incoming(graph), -alpha))
        self.first = sparse(self.arcs)

    def right_side(self, sources: Ints) -> Floats:
        """The row is (I + alpha A'A)^-1 alpha A'A a, with a the source's row of A. Nothing cancels."""
        assert self.first is not None
        return times(self.matrix, times(self.first, self._own_row(sources)))

    def before_last_step(self, source: int, column: Floats) -> Floats:
        assert self.first is not None
        return times(self.first, column + self._own_row(np.array([source])))

    def _own_row(self, sources: Ints) -> Floats:
        block, own = new_block(self.graph.size, len(sources)), self.arcs[sources]
        by_lane(block)[own.indices, quantities.row_numbers(own)] = -HEADROOM
        return block
