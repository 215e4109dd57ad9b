"""Where hidden links stand among the allowed candidates, and what that is worth when ties fall at random.

Levels are `comparable` scores in ascending order. They cut all scores into bins: bin 2i + 1 is
level i itself, and bin 2i lies just below it. Of equal levels, the last counts.
"""

import math

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, kernel, uint64
from lpgraph.kernels.selection import comparable


@inlined
def _bin(levels: Floats, rank: float) -> int:
    low, length = 0, len(levels)
    while length > 1:
        half = length >> 1
        low += half * int(levels[uint64(low + half)] <= rank)
        length -= half
    return 2 * low + int(rank >= levels[low]) + int(rank > levels[low])


@inlined
def _count_row(
    x: int, targets: Array, scores: Floats, allowed: Allowed, known_to: Array, levels: Floats, counts: Array
) -> None:
    indptr, indices = allowed.known
    groups = allowed.target_group
    group = allowed.source_group[x] if len(groups) else 0
    known_to[x] = x
    for y in indices[indptr[x] : indptr[x + 1]]:
        known_to[y] = x
    last, last_bin = np.nan, 0
    for i, y in enumerate(targets):
        if known_to[y] == x or scores[i] == -np.inf or (len(groups) and groups[y] != group):
            continue
        if scores[i] != last:  # targets that one path reaches come in runs of one score
            last, last_bin = scores[i], _bin(levels, comparable(scores[i]))
        counts[last_bin] += 1


@kernel
def count_candidates(sources: Array, rows: Csr, scores: Floats, allowed: Allowed, levels: Floats) -> Array:
    """How many allowed entries of the rows fall in each bin. There is at least one level."""
    counts = np.zeros(2 * len(levels) + 1, np.int64)
    known_to = np.full(len(allowed.known.indptr) - 1, -1, np.int32)
    for row, x in enumerate(sources):
        start, end = rows.indptr[row], rows.indptr[row + 1]
        _count_row(x, rows.indices[start:end], scores[start:end], allowed, known_to, levels, counts)
    return counts


@kernel
def place_hidden(
    sources: Array, rows: Csr, scores: Floats, allowed: Allowed, starts: Array, hidden: Floats
) -> tuple[Array, Array]:
    """For each hidden link, how many of its source's candidates are above it, and how many tie with it.

    `hidden[starts[row]:starts[row + 1]]` are the `comparable` scores of a row's hidden links, in
    ascending order. One that is out of reach has minus infinity, and gets a tie of 0.
    """
    above, tied = np.zeros(len(hidden), np.int64), np.zeros(len(hidden), np.int64)
    known_to = np.full(len(allowed.known.indptr) - 1, -1, np.int32)
    for row, x in enumerate(sources):
        levels = hidden[starts[row] : starts[row + 1]]
        if not len(levels) or levels[-1] == -np.inf:
            continue
        counts = np.zeros(2 * len(levels) + 1, np.int64)
        start, end = rows.indptr[row], rows.indptr[row + 1]
        _count_row(x, rows.indices[start:end], scores[start:end], allowed, known_to, levels, counts)
        for at in range(1, len(counts)):
            counts[at] += counts[at - 1]
        for i in range(starts[row], starts[row + 1]):
            at = _bin(levels, hidden[i])
            above[i], tied[i] = counts[-1] - counts[at], counts[at] - counts[at - 1]
    return above, tied


@kernel
def expected_lists(starts: Array, above: Array, tied: Array, k: int) -> tuple[Floats, Floats]:
    """Expected values for each source's best k, and the expected hits at each position over all sources.

    A source's links come best first. The values are: hits; the sum of the precisions at the hits; that
    sum over the hits; the discounted gain; and the reciprocal position of the first hit.
    """
    values, by_position = np.zeros((len(starts) - 1, 5)), np.zeros(k)
    for row in range(len(starts) - 1):
        start, end = starts[row], starts[row + 1]
        before, out = 0, values[row]
        while start + before < end and tied[start + before] and above[start + before] < k:
            first, size, relevant = above[start + before], tied[start + before], 0
            for i in range(start + before, min(start + before + size, end)):
                relevant += tied[i] > 0 and above[i] == first
            places = min(size, k - first)
            for position in range(first, first + places):
                by_position[position] += relevant / size
                out[3] += relevant / size / math.log2(position + 2)
            if not before:
                out[4] = _reciprocal_first(first, places, size, relevant)
            out[0] += relevant * places / size
            out[1], out[2] = _add_precisions(out[1], before, first, places, size, relevant)
            before += relevant
    return values, by_position


@inlined
def _reciprocal_first(first: int, places: int, size: int, relevant: int) -> float:
    total, none_yet = 0.0, 1.0
    for step in range(min(places, size - relevant + 1)):
        chance = relevant / (size - step)
        total += none_yet * chance / (first + step + 1)
        none_yet *= 1 - chance
    return total


@inlined
def _add_precisions(
    earlier: float, before: int, first: int, places: int, size: int, relevant: int
) -> tuple[float, float]:
    """The expected sum of precisions, and of that sum over the hits, once a tie has filled `places`.

    The number of its hits is hypergeometric, and they are spread evenly over those places.
    """
    alone = behind = 0.0
    for step in range(places):
        alone += 1 / (first + step + 1)
        behind += step / max(places - 1, 1) / (first + step + 1)
    total = per_hit = 0.0
    for hits in range(max(0, places - size + relevant), min(relevant, places) + 1):
        ways = _log_choose(relevant, hits) + _log_choose(size - relevant, places - hits)
        chance = math.exp(ways - _log_choose(size, places))
        precisions = earlier + hits / places * ((before + 1) * alone + (hits - 1) * behind)
        total += chance * precisions
        per_hit += chance * precisions / max(before + hits, 1)
    return total, per_hit


@inlined
def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
