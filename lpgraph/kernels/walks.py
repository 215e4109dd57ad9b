"""Sums over short walks, a source at a time, touching only the nodes that it reaches.

All steps but the last leave an amount on each of some senders. A score is what they send along one more
arc, so a list spreads the amounts, and a pair only gathers them from the target's neighbours.
"""

from typing import Any, NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64
from lpgraph.kernels.accumulator import (
    Accumulator,
    add_row,
    append_row,
    drain,
    keep_best_sums,
    new_accumulator,
    new_sieve,
    spread_rows,
)
from lpgraph.kernels.selection import Best, new_best


class Walks(NamedTuple):
    links: Csr
    weights: Floats
    """A weight per arc, or empty."""
    inner: Floats
    """A factor for each node that a walk passes through."""
    by_length: Floats
    """The factor of the walks of each length from 0, or NaN if they are not followed."""
    outward: bool
    """Whether only walks that are shortest up to their last step count, as in PropFlow."""


class Senders(NamedTuple):
    nodes: Array
    """The source may be listed twice."""
    amounts: Floats


@kernel
def new_senders(size: int) -> tuple[Senders, Accumulator]:
    return Senders(np.empty(size + 1, np.uint32), np.empty(size + 1)), new_accumulator(size)


@inlined
def _spread(walks: Walks, senders: Senders, start: int, stop: int, onto: Accumulator, count: int) -> int:
    links, weights, nodes, amounts = walks.links, walks.weights, senders.nodes, senders.amounts
    for i in range(start, stop):
        count = add_row(onto, count, links, nodes[i], amounts[i], weights)
    return count


@inlined
def find_senders(walks: Walks, x: int, senders: Senders, accumulator: Accumulator) -> int:
    """List the senders for a source, and say how many there are."""
    nodes, amounts = senders
    sums, _, touched = accumulator
    zero: Any = int64(0)  # a literal would compile the callee twice
    if walks.outward:
        nodes[0], amounts[0], touched[0], sums[x] = x, walks.inner[x], x, 0.0
        start, count = zero, zero + 1
        for _ in range(len(walks.by_length) - 2):
            start, count = count, _spread(walks, senders, start, count, accumulator, count)
            for i in range(start, count):
                nodes[i], amounts[i] = touched[i], sums[touched[i]] * walks.inner[touched[i]]
        for i in range(count):
            sums[nodes[i]] = -0.0
        return int(count)
    count = zero
    for length in range(len(walks.by_length) - 1, 0, -1):  # Horner's rule: shorter walks set out later
        count = _spread(walks, senders, zero, count, accumulator, zero)
        drain(accumulator, count, amounts)
        for i in range(uint64(count)):
            nodes[i], amounts[i] = touched[i], amounts[i] * walks.inner[touched[i]]
        if not np.isnan(walks.by_length[length]):
            nodes[count], amounts[count] = x, walks.by_length[length]
            count += 1
    return int(count)


@kernel
def top(walks: Walks, sources: Array, allowed: Allowed, k: int) -> Best:
    senders, accumulator = new_senders(len(walks.inner))
    links, best, sieve = walks.links, new_best(len(sources), k), new_sieve(len(walks.inner))
    filled: Any = int64(0)
    for row, x in enumerate(sources):
        nodes = senders.nodes[: find_senders(walks, x, senders, accumulator)]
        spread_rows(accumulator, links, nodes, senders.amounts, walks.weights)
        best[0][row] = keep_best_sums(accumulator, sieve, links, nodes, x, allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def rows(walks: Walks, sources: Array, most: int) -> tuple[Floats, Array, Array]:
    """The parts of a CSR matrix, which has at `most` this many entries."""
    senders, accumulator = new_senders(len(walks.inner))
    scores, targets, starts = np.empty(most), np.empty(most, np.int32), np.zeros(len(sources) + 1, np.int32)
    zero: Any = int64(0)
    for row, x in enumerate(sources):
        count = _spread(walks, senders, zero, find_senders(walks, x, senders, accumulator), accumulator, zero)
        append_row(accumulator, count, row, (scores, targets, starts))
    return scores[: starts[-1]], targets[: starts[-1]], starts


@kernel
def pairs(walks: Walks, back: Csr, back_weights: Floats, paths: bool, xs: Array, ys: Array) -> Floats:
    """`back` holds the reversed arcs. `paths` drops the unweighted three-step walks that repeat an end."""
    senders, accumulator = new_senders(len(walks.inner))
    held, scores = np.zeros(len(walks.inner)), np.empty(len(xs))
    count = 0
    for pair, x in enumerate(xs):
        if pair == 0 or x != xs[pair - 1]:
            for i in range(count):
                held[senders.nodes[i]] = 0.0
            count = find_senders(walks, x, senders, accumulator)
            for i in range(count):
                held[senders.nodes[i]] += senders.amounts[i]
        y = ys[pair]
        start, stop = uint64(back.indptr[y]), uint64(back.indptr[y + 1])
        total, linked = 0.0, False
        for arc in range(start, stop):
            z = back.indices[arc]
            total += held[z] * back_weights[arc] if len(back_weights) else held[z]
            linked |= z == x
        if paths and linked:
            total, through_y = 0.0, walks.by_length[3] * walks.inner[y]
            for z in back.indices[start:stop]:
                total += 0.0 if z == x else held[z] - through_y * walks.inner[z]
        scores[pair] = total
    return scores
