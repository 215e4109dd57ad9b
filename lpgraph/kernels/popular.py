"""The best of a sum of many rows, without adding up the targets that are too rarely linked to be among them.

A target with d followers gets at most the d largest amounts. A first look at the most popular targets
shows what the k-th best scores at least, which rules out every target below some d. The result is exact.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64
from lpgraph.kernels.accumulator import TIE
from lpgraph.kernels.batches import find, prefetch_rows, span
from lpgraph.kernels.selection import Best, keep_best

FIRST_LOOK = 128
LEVELS = 256
# Reading this many sums in order takes as long as adding one whole row to them all.
MOST_PER_ROW = 1_000


class Ranked(NamedTuple):
    """Links whose targets are numbered by falling in-degree, so that a row starts with its popular ones."""

    links: Csr
    weights: Floats
    """A weight per arc of `links`, or empty."""
    heaviest: float
    nodes: Array
    """The node with each rank."""
    ranks: Array
    """The rank of each node."""
    above: Array
    """For each d up to the largest in-degree, how many nodes have more followers."""


@kernel
def keep_best_popular(
    ranked: Ranked,
    rows: Array,
    amounts: Floats,
    x: int,
    allowed: Allowed,
    k: int,
    best: Best,
    start: int,
    scratch: tuple[Floats, Array, Floats],
) -> int:
    """`keep_best` for the sum of `rows` times their positive `amounts`.

    It gives -1 if too little can be ruled out. The first array of `scratch` is zero before and after.
    """
    sums, targets, scores = scratch
    limit, bar = int64(min(FIRST_LOOK, len(ranked.nodes))), max(allowed.floor, 0.0)
    for last in (False, True):
        _spread(ranked, rows, amounts, limit, sums)
        count = _harvest(ranked, limit, bar, x, allowed.known, scratch)
        kept = keep_best(x, targets, scores, count, allowed, k, best, start)
        if not last:
            bar = (1 - 2 * TIE) * (best[2][start + k - 1] if kept == k else bar)
            too_few = _most_terms(amounts, bar / ranked.heaviest)
            limit = int64(ranked.above[min(too_few, len(ranked.above) - 1)])
            if too_few == 0 or limit > MOST_PER_ROW * len(rows):
                return -1
    return kept


@inlined
def _spread(ranked: Ranked, rows: Array, amounts: Floats, limit: int, sums: Floats) -> None:
    """Add the rows to the sums of the ranks below `limit`."""
    links, weights = ranked.links, ranked.weights
    for i in range(uint64(len(rows))):
        prefetch_rows(links, rows, uint64(i))
        amount = amounts[i]
        for arc in range(*span(links, rows[i])):
            rank = links.indices[arc]
            if rank >= limit:
                break
            sums[rank] += amount * weights[arc] if len(weights) else amount


@inlined
def _harvest(
    ranked: Ranked, limit: int, bar: float, x: int, known: Csr, scratch: tuple[Floats, Array, Floats]
) -> int:
    """List the new targets whose sums may reach `bar`, and clear all sums."""
    sums, targets, scores = scratch
    first, end = span(known, x)
    count, least = int64(0), bar * (1 - 2 * TIE)
    for rank in range(uint64(limit)):
        if sums[rank] > least:
            y = ranked.nodes[rank]
            if y != x and (first == end or find(known.indices, first, end, y) == end):
                targets[count], scores[count] = y, sums[rank]
                count += 1
        sums[rank] = 0.0
    return count


@kernel
def _most_terms(amounts: Floats, bar: float) -> int:
    """How many of the amounts can be added without reaching `bar`, whichever they are, or a few less."""
    step = amounts.max() / LEVELS
    counts = np.zeros(LEVELS + 2, np.int64)
    for amount in amounts:
        counts[uint64(amount / step) + uint64(1)] += 1
    terms = 0
    for level in range(LEVELS + 1, 0, -1):
        if counts[level] * level * step >= bar:
            return terms + max(int64(np.ceil(bar / (level * step))) - 1, 0) if bar > 0 else terms
        terms, bar = terms + counts[level], bar - counts[level] * level * step
    return 2**31  # not even all of them reach it
