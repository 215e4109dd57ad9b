"""A dense row of sums: the inner loop of every method that adds up sparse rows.

An untouched sum is -0.0. Adding anything else to it, even 0.0, changes its bits, so the sum itself
tells whether it has been touched, and terms may be zero or negative.

There are two ways to use it. `add_row` lists the touched nodes, and `drain` gives all their sums.
`spread_row` lists nothing and is twice as fast, and `keep_best_sums` then finds the best few.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64
from lpgraph.kernels.batches import BATCH, STEP, length, places, prefetch_rows, span, take
from lpgraph.kernels.selection import LONGEST_INSERTED, LOWEST, Best, keep_best, merge_best

UNTOUCHED = -(2**63)
# Scores that differ by more than this share cannot tie.
TIE = 2.0**-30
# Reading sums in order is about this many times as fast as reading them along rows.
DENSE_GAIN = 6
CHUNK = uint64(64)


class Accumulator(NamedTuple):
    sums: Floats
    bits: Array
    """The same memory as int64."""
    touched: Array


class Sieve(NamedTuple):
    """What `keep_best_sums` needs besides."""

    scores: Floats
    everything: Csr
    """One row that holds every node."""


@kernel
def new_accumulator(size: int) -> Accumulator:
    sums = np.full(size, -0.0)
    return Accumulator(sums, sums.view(np.int64), np.empty(size + BATCH, np.uint32))


@kernel
def new_sieve(size: int) -> Sieve:
    bounds, nodes = np.zeros(2, np.uint32), np.empty(size, np.uint32)
    bounds[1] = size
    for y in range(size):
        nodes[y] = y
    return Sieve(np.empty(size + BATCH), Csr(bounds, nodes))


@inlined
def spread_row(accumulator: Accumulator, links: Csr, row: int, amount: float, weights: Floats) -> None:
    """Add `amount` along a row's arcs, times their `weights` unless that is empty."""
    arc, end = span(links, row)
    if len(weights) == 0:
        while arc + STEP <= end:  # the compiler drops the bounds and the weights from this loop
            _add(accumulator.sums, links, places(arc, arc + STEP), amount, weights)
            arc += STEP
    while arc < end:
        _add(accumulator.sums, links, places(arc, end), amount, weights)
        arc += STEP


@inlined
def add_row(
    accumulator: Accumulator, count: int, links: Csr, row: int, amount: float, weights: Floats
) -> int:
    """`spread_row`, adding new nodes to the `count` that are listed. Give the new count."""
    arc, end = span(links, row)
    filled = uint64(count)
    while arc < end:
        arcs = places(arc, end)
        nodes = take(links.indices, arcs)
        before = take(accumulator.bits, nodes)
        _add(accumulator.sums, links, arcs, amount, weights)
        for i in range(BATCH):
            accumulator.touched[filled] = nodes[i]
            filled += uint64((before[i] == UNTOUCHED) & (arc + uint64(i) < end))
        arc += STEP
    return int64(filled)


@inlined
def _add(sums: Floats, links: Csr, arcs: tuple[int, ...], amount: float, weights: Floats) -> None:
    nodes = take(links.indices, arcs)
    before = take(sums, nodes)
    if len(weights):
        factors = take(weights, arcs)
        for i in range(BATCH):
            sums[nodes[i]] = before[i] + (amount * factors[i] + 0.0)
    else:
        for i in range(BATCH):
            sums[nodes[i]] = before[i] + (amount + 0.0)


@inlined
def mark_known(accumulator: Accumulator, known: Csr, x: int, mark: float) -> None:
    """Set the sums of x and its known targets: 0.0 keeps them off `add_row`'s list, and -0.0 clears them."""
    arc, end = span(known, x)
    accumulator.sums[x] = mark
    while arc < end:
        for y in take(known.indices, places(arc, end)):
            accumulator.sums[y] = mark
        arc += STEP


@inlined
def drain(accumulator: Accumulator, count: int, out: Floats) -> None:
    """Move the listed sums to `out`, in the list's order."""
    sums, touched = accumulator.sums, accumulator.touched
    for i in range(uint64(count)):
        out[i] = sums[touched[i]]
    start, end = uint64(0), uint64(count)
    while start < end:
        for y in take(touched, places(start, end)):
            sums[y] = -0.0
        start += STEP


@inlined
def append_row(accumulator: Accumulator, count: int, row: int, parts: tuple[Floats, Array, Array]) -> None:
    """Move the listed sums to the next row of a CSR matrix, which is given as its three parts."""
    scores, targets, starts = parts
    drain(accumulator, count, scores[starts[row] :])
    append_targets(accumulator, count, row, targets, starts)


@inlined
def append_targets(accumulator: Accumulator, count: int, row: int, targets: Array, starts: Array) -> None:
    """Make the listed nodes the next row of a CSR pattern."""
    first = uint64(starts[row])
    for i in range(uint64(count)):
        targets[first + i] = accumulator.touched[i]
    starts[row + 1] = starts[row] + count


@inlined
def spread_rows(accumulator: Accumulator, links: Csr, rows: Array, amounts: Floats, weights: Floats) -> None:
    for i in range(uint64(len(rows))):
        prefetch_rows(links, rows, uint64(i))
        spread_row(accumulator, links, rows[i], amounts[i], weights)


@inlined
def keep_best_sums(
    accumulator: Accumulator,
    sieve: Sieve,
    links: Csr,
    rows: Array,
    x: int,
    allowed: Allowed,
    k: int,
    best: Best,
    start: int,
) -> int:
    """`keep_best` for the finite sums that were spread along `rows`, which it clears. It skips known ones.

    It reads the rows again, or all sums if that is quicker. Most batches cannot beat the k-th best so far.
    """
    (sums, _, targets), (scores, everything) = accumulator, sieve
    spread = 0
    for row in rows:
        spread += length(links, row)
    dense = spread * DENSE_GAIN > len(sums)
    if dense:
        links, rows = everything, everything.indptr[:1]
    mark_known(accumulator, allowed.known, x, -0.0)
    low = max(allowed.floor - abs(allowed.floor) * TIE, LOWEST)
    high, last = low, 0  # to tie with the k-th best, whose node is `last`, takes `low`; to beat it, `high`
    count = kept = int64(0)
    for row in rows:
        arc, end = span(links, row)
        while arc < end:
            if dense and arc % CHUNK == 0:
                arc = _clear_hopeless(sums, arc, high)
            nodes = take(links.indices, places(arc, end))
            values = take(sums, nodes)
            bar = low if nodes[0] < last else high
            hopeful = False
            for i in range(BATCH):
                sums[nodes[i]] = -0.0
                hopeful |= values[i] >= bar
            if hopeful:
                for i in range(BATCH):
                    targets[uint64(count)], scores[uint64(count)] = nodes[i], values[i]
                    touched = np.float64(values[i]).view(np.int64) != UNTOUCHED
                    count += (values[i] >= bar) & touched & (arc + uint64(i) < end)
                if count >= k - kept and k <= LONGEST_INSERTED:
                    kept, count = merge_best(x, targets, scores, count, allowed, k, best, start, kept), 0
                    if kept == k:
                        last, worst = best[1][start + k - 1], best[2][start + k - 1]
                        low, high = worst - abs(worst) * TIE, worst + abs(worst) * 2.0**-52
            arc += STEP
    if kept:
        return merge_best(x, targets, scores, count, allowed, k, best, start, kept)
    return keep_best(x, targets, scores, count, allowed, k, best, start)


@inlined
def _clear_hopeless(sums: Floats, start: int, bar: float) -> int:
    """Clear whole chunks of sums that are all below `bar`, short of the last. Give the first that is left."""
    while start + CHUNK < uint64(len(sums)):
        hopeful = 0
        for i in range(start, min(start + CHUNK, uint64(len(sums)))):
            hopeful += (sums[i] >= bar) & (np.float64(sums[i]).view(np.int64) != UNTOUCHED)
        if hopeful:
            break
        for i in range(CHUNK):
            sums[start + i] = -0.0
        start += CHUNK
    return start
