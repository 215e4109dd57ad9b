"""Sums over walks of any length, roughly, from a bounded amount of work near each source.

What has arrived at a node waits there as its residual, and already counts towards its score. Round by
round, the residuals that are worth most for their number of arcs are pushed one step on.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64
from lpgraph.kernels.accumulator import (
    Accumulator,
    add_row,
    append_targets,
    drain,
    mark_known,
    new_accumulator,
)
from lpgraph.kernels.batches import prefetch_rows, span
from lpgraph.kernels.selection import Best, keep_best, new_best

INNER, URGENCY, A, B = range(4)
# Each round pushes the residuals down to this share of the most urgent.
ROUND = 0.25


class Pushes(NamedTuple):
    links: Csr
    weights: Floats
    """A weight per arc, or empty."""
    nodes: Floats
    """A row per node: its factor inside a walk, the worth of its residual, and its two factors as an end."""
    budget: int
    """How many arcs to follow after the first two steps, which are always complete."""
    gathering: int
    """How many of the best candidates get one step more. It needs symmetric links, unless it is 0."""


class Front(NamedTuple):
    """Arrays beside the list of touched nodes, and then those of a round's pushes."""

    pushed: Floats
    urgency: Floats
    worth: Floats
    chosen: Array
    senders: Array
    amounts: Floats


@kernel
def _new_front(size: int) -> tuple[Front, Accumulator]:
    numbers, nodes = np.empty((4, size + 1)), np.empty((2, size + 1), np.uint32)
    return Front(numbers[0], numbers[1], numbers[2], nodes[0], nodes[1], numbers[3]), new_accumulator(size)


@inlined
def _push_from(pushes: Pushes, x: int, front: Front, residuals: Accumulator) -> int:
    """List the touched nodes, x first, with the sums that are no longer residuals. Give their number."""
    links, weights, nodes, budget, _ = pushes
    pushed, urgency, worth, chosen, senders, amounts = front
    sums, _, touched = residuals
    sums[x], touched[0] = 0.0, x
    count = add_row(residuals, 1, links, x, 1.0, weights)
    rated, left, first = uint64(0), budget, True
    while left > 0:
        for i in range(rated, uint64(count)):
            urgency[i], pushed[i] = nodes[touched[i], URGENCY], 0.0
        rated, bar = uint64(count), 0.0
        for i in range(rated):
            worth[i] = sums[touched[i]] * urgency[i]
            bar = max(bar, worth[i])
        if bar == 0.0:
            break
        bar, found = 0.0 if first else bar * ROUND, uint64(0)
        for i in range(rated):
            chosen[found] = i
            found += uint64(worth[i] > bar)
        taken = uint64(0)
        while taken < found and left > -budget:
            z = touched[chosen[taken]]
            senders[taken], amounts[taken] = z, sums[z]
            left -= 0 if first else int64(links.indptr[z + 1] - links.indptr[z])
            taken += uint64(1)
        for i in range(taken):
            pushed[chosen[i]] += amounts[i]
            sums[senders[i]] = 0.0
            amounts[i] *= nodes[senders[i], INNER]
        for i in range(taken):
            prefetch_rows(links, senders[:taken], uint64(i))
            count = add_row(residuals, count, links, senders[i], amounts[i], weights)
        left, first = left - (0 if first else 1 + count // 8), False
    for i in range(rated, uint64(count)):
        pushed[i] = 0.0
    return int(count)


@inlined
def _score(pushes: Pushes, x: int, front: Front, residuals: Accumulator, count: int, scores: Floats) -> None:
    """Score the touched nodes. The best unlinked ones also gather what waits at their neighbours."""
    (links, weights, nodes, _, gathering), (sums, _, touched) = pushes, residuals
    ends, ranks, leaders = front.urgency, front.amounts, front.chosen
    first = uint64(1 + links.indptr[x + 1] - links.indptr[x])
    for i in range(uint64(count)):
        y = touched[i]
        ends[i] = nodes[x, A] * nodes[y, B] + nodes[x, B] * nodes[y, A]
        scores[i] = (sums[y] + front.pushed[i]) * ends[i]
    bar = _cut(scores, first, uint64(count), gathering, ranks)
    found = uint64(0)
    for i in range(first, uint64(count)):
        leaders[found], front.senders[found] = i, touched[i]
        found += uint64(scores[i] > bar)
    for j in range(found):
        prefetch_rows(links, front.senders[:found], uint64(j))
        total, (start, stop) = 0.0, span(links, front.senders[j])
        for arc in range(start, stop):
            z = links.indices[arc]
            total += sums[z] * nodes[z, INNER] * (weights[arc] if len(weights) else 1.0)
        scores[leaders[j]] += total * ends[leaders[j]]


@inlined
def _cut(scores: Floats, start: int, stop: int, wanted: int, best: Floats) -> float:
    """The score that at most `wanted` exceed."""
    for slot in range(wanted + 1):
        best[slot] = 0.0
    for i in range(start, stop):
        if scores[i] > best[wanted]:
            slot = wanted
            while slot and best[slot - 1] < scores[i]:
                best[slot] = best[slot - 1]
                slot -= 1
            best[slot] = scores[i]
    return float(best[wanted] * (1 + 1e-9))


@kernel
def top(pushes: Pushes, sources: Array, allowed: Allowed, k: int) -> Best:
    front, residuals = _new_front(len(pushes.nodes))
    best, scores, filled = new_best(len(sources), k), front.worth, 0
    for row, x in enumerate(sources):
        count = _push_from(pushes, x, front, residuals)
        _score(pushes, x, front, residuals, count, scores)
        mark_known(residuals, allowed.known, x, -np.inf)
        drain(residuals, count, front.amounts)
        for i in range(uint64(count)):
            scores[i] += min(front.amounts[i], 0.0)
        mark_known(residuals, allowed.known, x, -0.0)
        best[0][row] = keep_best(x, residuals.touched, scores, count, allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def rows(pushes: Pushes, sources: Array, most: int) -> tuple[Floats, Array, Array]:
    """The parts of a CSR matrix, which has at `most` this many entries."""
    front, residuals = _new_front(len(pushes.nodes))
    scores, targets, starts = np.empty(most), np.empty(most, np.int32), np.zeros(len(sources) + 1, np.int32)
    for row, x in enumerate(sources):
        count = _push_from(pushes, x, front, residuals)
        _score(pushes, x, front, residuals, count, scores[starts[row] :])
        drain(residuals, count, front.amounts)
        append_targets(residuals, count, row, targets, starts)
    return scores[: starts[-1]], targets[: starts[-1]], starts
