"""A dense row of sums with the list of its touched entries: the inner loop of every two-step method.

An untouched sum is -0.0. Adding anything else to it, even 0.0, changes its bits, so the sum itself
tells whether it is on the list, and terms may be zero or negative.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, kernel

UNTOUCHED = -(2**63)


class Accumulator(NamedTuple):
    sums: Floats
    bits: Array
    """The same memory as int64."""
    touched: Array


@kernel
def new_accumulator(size: int) -> Accumulator:
    sums = np.full(size, -0.0)
    return Accumulator(sums, sums.view(np.int64), np.empty(size + 1, np.uint32))


@inlined
def add_row(
    accumulator: Accumulator, count: int, links: Csr, row: int, amount: float, weights: Floats
) -> int:
    """Add `amount` along a row's arcs, times their `weights` unless that is empty. Give the new count."""
    sums, bits, touched = accumulator
    indices, weighted = links.indices, len(weights) > 0
    filled = np.uint64(count)
    for arc in range(np.uint64(links.indptr[row]), np.uint64(links.indptr[row + 1])):
        y = indices[arc]
        touched[filled] = y
        filled += np.uint64(bits[y] == UNTOUCHED)
        sums[y] += amount * weights[arc] + 0.0 if weighted else amount + 0.0
    return int(np.int64(filled))


@inlined
def mark_known(accumulator: Accumulator, known: Csr, x: int, mark: float) -> None:
    """With 0.0, keep x and its known targets off the list. With -0.0, undo that."""
    sums, indices = accumulator.sums, known.indices
    sums[x] = mark
    for arc in range(np.uint64(known.indptr[x]), np.uint64(known.indptr[x + 1])):
        sums[indices[arc]] = mark


@inlined
def drain(accumulator: Accumulator, count: int, out: Floats) -> None:
    """Move the touched sums to `out`, in the list's order."""
    sums, _, touched = accumulator
    for i in range(np.uint64(count)):
        y = touched[i]
        out[i] = sums[y]
        sums[y] = -0.0
