"""Rows of (I - N)^-1 for a non-negative N, roughly, from a bounded amount of work near each source."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Floats
from lpgraph.kernels import kernel
from lpgraph.kernels.iteration import Sparse
from lpgraph.kernels.selection import Best, keep_best, new_best

# Each round pushes the residuals down to this share of the largest.
ROUND = 0.2


class Pushes(NamedTuple):
    matrix: Sparse
    urgency: Floats
    """For each node, what a unit of its residual is worth for each arc that pushing it follows."""
    a: Floats
    b: Floats
    """A score is an entry times a[x] b[y] + b[x] a[y]."""
    budget: int
    """How many arcs to follow after the first two steps, which are always complete."""


class Front(NamedTuple):
    """The touched nodes in the order of arrival, which keeps their numbers together in the cache."""

    place: Array
    """For each node of the graph, 1 more than its place here, or 0."""
    nodes: Array
    residuals: Floats
    pushed: Floats
    urgency: Floats


@kernel
def _new_front(size: int) -> Front:
    places = size + 2
    return Front(
        np.zeros(size, np.uint32),
        np.empty(places, np.uint32),
        np.zeros(places),
        np.zeros(places),
        np.empty(places),
    )


@kernel
def _push_from(pushes: Pushes, x: int, front: Front) -> int:
    """Fill the front from place 1 up to the place that is returned, with the scores in `pushed`."""
    (indptr, indices, values), a, b = pushes.matrix, pushes.a, pushes.b
    place, nodes, residuals, pushed, urgency = front
    one = np.uint32(1)
    place[x], nodes[1], residuals[1], pushed[1] = one, x, 1.0, 0.0
    end, rated, left, bar, rounds = np.uint64(2), np.uint64(1), pushes.budget, 0.0, 0
    while left > 0:
        for i in range(rated, end):
            urgency[i] = pushes.urgency[nodes[i]]
            pushed[i] = 0.0
        rated = end
        if rounds >= 2:
            bar = 0.0
            for i in range(np.uint64(1), rated):
                bar = max(bar, residuals[i] * urgency[i])
            bar *= ROUND
            if bar == 0.0:
                break
        for i in range(np.uint64(1), rated):
            amount = residuals[i]
            if amount * urgency[i] <= bar:
                continue
            residuals[i] = 0.0
            pushed[i] += amount
            start, stop = np.uint64(indptr[nodes[i]]), np.uint64(indptr[nodes[i] + one])
            for arc in range(start, stop):
                y = indices[arc]
                known = place[y]
                at = np.uint64(known) if known else end
                place[y], nodes[end] = at, y
                end += np.uint64(known == 0)
                residuals[at] += amount * values[arc]
            if rounds >= 2:
                left -= np.int64(stop - start)
                if left < -pushes.budget:
                    break
        left -= np.int64(rated) // 8
        rounds += 1
    for i in range(np.uint64(1), end):
        y = nodes[i]
        pushed[i] = ((pushed[i] if i < rated else 0.0) + residuals[i]) * (a[x] * b[y] + b[x] * a[y])
        residuals[i] = 0.0
    return int(np.int64(end))


@kernel
def top(pushes: Pushes, sources: Array, allowed: Allowed, k: int) -> Best:
    indptr, indices = allowed.known
    best, front = new_best(len(sources), k), _new_front(len(pushes.a))
    place, nodes, _, scores, _ = front
    filled = np.int64(0)
    for row, x in enumerate(sources):
        end = _push_from(pushes, x, front)
        for y in indices[indptr[x] : indptr[x + 1]]:
            scores[place[y]] = -np.inf
        for y in nodes[1:end]:
            place[y] = 0
        best[0][row] = keep_best(x, nodes[2:], scores[2:], end - 2, allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def rows(pushes: Pushes, sources: Array, most: int) -> tuple[Floats, Array, Array]:
    """The parts of a CSR matrix, which has at `most` this many entries."""
    front = _new_front(len(pushes.a))
    scores, targets, starts = np.empty(most), np.empty(most, np.int32), np.zeros(len(sources) + 1, np.int32)
    filled = 0
    for row, x in enumerate(sources):
        for i in range(1, _push_from(pushes, x, front)):
            targets[filled], scores[filled] = front.nodes[i], front.pushed[i]
            front.place[front.nodes[i]] = 0
            filled += 1
        starts[row + 1] = filled
    return scores[:filled], targets[:filled], starts
