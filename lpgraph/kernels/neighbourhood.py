"""Formulas whose sums factor along the path x - z - y, so that no path is stored."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64
from lpgraph.kernels.accumulator import (
    UNTOUCHED,
    Accumulator,
    Sieve,
    add_row,
    append_targets,
    drain,
    keep_best_sums,
    mark_known,
    new_accumulator,
    new_sieve,
    spread_row,
)
from lpgraph.kernels.batches import BATCH, STEP, length, places, prefetch, prefetch_rows, span, take
from lpgraph.kernels.program import Program, apply, new_stack, zero_unless_finite
from lpgraph.kernels.selection import Best, keep_best, new_best


class Product(NamedTuple):
    """One part of a sum: a factor for the first step of a path, times one for the second."""

    sum: int
    """Which sum it belongs to. The products of a sum are consecutive."""
    by_node: bool
    """Whether `first` has a value per node z, not per arc x - z."""
    first: Floats
    second: Floats
    """A value per arc z - y, or empty for 1."""


class Scratch(NamedTuple):
    accumulator: Accumulator
    sums: Floats
    """A row for each of the formula's sums."""
    source: Array
    stack: Floats


@kernel
def _new_scratch(size: int, products: tuple[Product, ...], final: Program) -> Scratch:
    sums = np.empty((products[-1].sum + 1, size))
    return Scratch(new_accumulator(size), sums, np.empty(1, np.uint32), new_stack(final))


@kernel
def top(
    links: Csr,
    limit: int,
    products: tuple[Product, ...],
    final: Program,
    sources: Array,
    allowed: Allowed,
    k: int,
) -> Best:
    """Paths through a node with more than `limit` links are skipped."""
    size = len(links.indptr) - 1
    best, scratch, scores = new_best(len(sources), k), _new_scratch(size, products, final), np.empty(size)
    filled = 0
    for row, x in enumerate(sources):
        found = _score_row(links, limit, products, final, x, allowed.known, scratch, scores)
        best[0][row] = keep_best(x, scratch.accumulator.touched, scores, found, allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def rows(
    links: Csr, limit: int, products: tuple[Product, ...], final: Program, sources: Array, most: int
) -> tuple[Floats, Array, Array]:
    """The parts of a CSR matrix, which has at `most` this many entries."""
    size = len(links.indptr) - 1
    scratch, nothing = _new_scratch(size, products, final), Csr(np.zeros(size + 1, np.uint32), links.indices)
    scores, targets, starts = np.empty(most), np.empty(most, np.int32), np.zeros(len(sources) + 1, np.int32)
    for row, x in enumerate(sources):
        found = _score_row(links, limit, products, final, x, nothing, scratch, scores[starts[row] :])
        append_targets(scratch.accumulator, found, row, targets, starts)
    return scores[: starts[-1]], targets[: starts[-1]], starts


@inlined
def _score_row(
    links: Csr,
    limit: int,
    products: tuple[Product, ...],
    final: Program,
    x: int,
    known: Csr,
    scratch: Scratch,
    scores: Floats,
) -> int:
    """List the nodes two steps from x that are not `known`, write their scores, and count them."""
    accumulator, sums, source, stack = scratch
    count = paths = found = int64(0)
    for arc in range(*span(links, x)):
        prefetch_rows(links, links.indices, arc)
        paths += length(links, links.indices[arc])
    # Then one look at every sum is cheaper than listing them on the way.
    dense = paths > len(accumulator.sums)
    mark_known(accumulator, known, x, 0.0)
    for number in range(len(products)):
        which, by_node, first, second = products[number]
        for arc in range(*span(links, x)):
            z = links.indices[arc]
            amount = first[z] if by_node else first[arc]
            if length(links, z) > limit:
                continue
            if dense:
                spread_row(accumulator, links, z, amount, second)
            else:
                count = add_row(accumulator, count, links, z, amount, second)
        if number + 1 == len(products) or products[number + 1].sum != which:
            if dense:
                mark_known(accumulator, known, x, -0.0)
                count = _list_touched(accumulator)
            drain(accumulator, count, sums[which])  # every sum touches the same nodes in the same order
            found, count = count, int64(0)
    mark_known(accumulator, known, x, -0.0)
    source[0] = x
    apply(final, (source, accumulator.touched, source, source, source), sums, found, stack, scores)
    zero_unless_finite(scores, found)
    return found


@inlined
def _list_touched(accumulator: Accumulator) -> int:
    start, end, count = uint64(0), uint64(len(accumulator.sums)), uint64(0)
    while start < end:
        bits = take(accumulator.bits, places(start, end))
        for i in range(BATCH):
            accumulator.touched[count] = start + uint64(i)
            count += uint64((bits[i] != UNTOUCHED) & (start + uint64(i) < end))
        start += STEP
    return int64(count)


@kernel
def top_sum(
    links: Csr, limit: int, products: tuple[Product, ...], sources: Array, allowed: Allowed, k: int
) -> Best:
    """`top` for a formula that is one sum of moderate terms, and nothing else."""
    size = len(links.indptr) - 1
    best = new_best(len(sources), k)
    scratch = new_accumulator(size), new_sieve(size), np.empty(size, np.uint32)
    _fill_sums(links, limit, products, sources, allowed, k, best, *scratch)
    return best


@inlined
def _fill_sums(
    links: Csr,
    limit: int,
    products: tuple[Product, ...],
    sources: Array,
    allowed: Allowed,
    k: int,
    best: Best,
    accumulator: Accumulator,
    sieve: Sieve,
    middles: Array,
) -> None:
    indices = links.indices
    filled = 0
    for row in range(len(sources)):
        x = sources[row]
        for number in range(len(products)):
            _, by_node, first, second = products[number]
            count = 0
            for arc in range(*span(links, x)):
                prefetch_rows(links, indices, arc)
                prefetch(first, indices[min(arc + uint64(8), uint64(len(indices) - 1))])
                z = indices[arc]
                if length(links, z) <= limit:
                    spread_row(accumulator, links, z, first[z] if by_node else first[arc], second)
                    middles[count] = z
                    count += 1
        best[0][row] = keep_best_sums(accumulator, sieve, links, middles[:count], x, allowed, k, best, filled)
        filled += best[0][row]
