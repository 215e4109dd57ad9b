"""Top k by a formula whose sums factor along the path x - z - y, with no row ever stored."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import kernel
from lpgraph.kernels.accumulator import add_row, drain, mark_known, new_accumulator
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
    indptr, indices = links
    size = len(indptr) - 1
    best = new_best(len(sources), k)
    accumulator = new_accumulator(size)
    sums = np.empty((products[-1].sum + 1, size))
    source = np.empty(1, np.uint32)
    places = (source, accumulator.touched, source, source, source)
    stack = new_stack(final)
    bare = len(final.steps) == 1
    scores = sums[0] if bare else np.empty(size)
    filled = 0
    for row, x in enumerate(sources):
        count = 0
        mark_known(accumulator, allowed.known, x, 0.0)
        for number in range(len(products)):
            which, by_node, first, second = products[number]
            for arc in range(np.uint64(indptr[x]), np.uint64(indptr[x + 1])):
                z = indices[arc]
                if indptr[z + 1] - indptr[z] <= limit:
                    count = add_row(accumulator, count, links, z, first[z] if by_node else first[arc], second)
            if number + 1 == len(products) or products[number + 1].sum != which:
                drain(accumulator, count, sums[which])  # every sum touches the same nodes in the same order
                found, count = count, 0
        mark_known(accumulator, allowed.known, x, -0.0)
        if not bare:
            source[0] = x
            apply(final, places, sums, found, stack, scores)
        zero_unless_finite(scores, found)
        best[0][row] = keep_best(x, accumulator.touched, scores, found, allowed, k, best, filled)
        filled += best[0][row]
    return best
