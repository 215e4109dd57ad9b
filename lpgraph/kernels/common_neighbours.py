"""The paths x - z - y themselves, for formulas that need more than a factor per step, and for given pairs.

Paths through a node with more than `limit` links are skipped.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, kernel

# Search a long row for the entries of a short one, rather than scan it, from this ratio of lengths on.
SEARCH_RATIO = 24


class Paths(NamedTuple):
    pair: Array
    """The number of each path's pair."""
    first: Array
    """The arc x - z."""
    second: Array
    """The arc z - y, or its mirror image."""


@kernel
def _new_paths(most: int) -> Paths:
    return Paths(np.empty(most, np.uint32), np.empty(most, np.uint32), np.empty(most, np.uint32))


@kernel
def paths_from(links: Csr, limit: int, sources: Array, most: int) -> tuple[Csr, Paths]:
    """The nodes two steps from each source, as rows, and the paths to them, of which there are at `most`."""
    indptr, indices = links
    pair, first, second = _new_paths(most)
    starts, targets = np.zeros(len(sources) + 1, np.uint32), np.empty(most + 1, np.uint32)
    pair_of = np.full(len(indptr) - 1, -1, np.int32)
    count = pairs = 0
    for row, x in enumerate(sources):
        start = pairs
        for arc in range(indptr[x], indptr[x + 1]):
            z = indices[arc]
            if indptr[z + 1] - indptr[z] > limit:
                continue
            for onward in range(np.uint64(indptr[z]), np.uint64(indptr[z + 1])):
                y = indices[onward]
                new = pair_of[y] < start
                pair_of[y] = pairs if new else pair_of[y]
                targets[pairs] = y
                pairs += new
                pair[count], first[count], second[count] = pair_of[y], arc, onward
                count += 1
        starts[row + 1] = pairs
    return Csr(starts, targets[:pairs]), Paths(pair[:count], first[:count], second[:count])


@kernel
def paths_between(links: Csr, reverse: Csr, limit: int, sources: Array, targets: Array) -> Paths:
    """The paths that join each pair, in order. `reverse` is the transpose of `links`."""
    indptr, indices = links
    most = 1
    for x, y in zip(sources, targets):  # noqa: B905 - numba has no strict zip
        most += np.int64(min(indptr[x + 1] - indptr[x], reverse.indptr[y + 1] - reverse.indptr[y]))
    pair, first, second = _new_paths(most)
    arc_to = np.full(len(indptr) - 1, -1, np.int32)  # an entry counts only if it lies in x's own row
    count, spread = 0, -1
    for i, x in enumerate(sources):
        start, end = np.int64(indptr[x]), np.int64(indptr[x + 1])
        low, high = np.int64(reverse.indptr[targets[i]]), np.int64(reverse.indptr[targets[i] + 1])
        before = count
        if high - low > SEARCH_RATIO * (end - start):
            for arc in range(start, end):
                first[count], second[count] = arc, _find(reverse.indices, low, high, indices[arc])
                count += second[count] < high
        elif end - start > SEARCH_RATIO * (high - low) and spread != x:
            for arc in range(low, high):
                first[count], second[count] = _find(indices, start, end, reverse.indices[arc]), arc
                count += first[count] < end
        else:
            if spread != x:
                for arc in range(start, end):
                    arc_to[indices[np.uint64(arc)]] = arc
                spread = x
            for arc in range(low, high):
                found = arc_to[reverse.indices[np.uint64(arc)]]
                first[np.uint64(count)], second[np.uint64(count)] = found, arc
                count += (start <= found) & (found < end)
        kept = before
        for path in range(before, count):
            z = indices[first[path]]
            pair[kept], first[kept], second[kept] = i, first[path], second[path]
            kept += indptr[z + 1] - indptr[z] <= limit
        count = kept
    return Paths(pair[:count], first[:count], second[:count])


@inlined
def _find(values: Array, start: int, end: int, wanted: int) -> int:
    """Where `wanted` is in the sorted stretch, or `end`."""
    low, length = start, end - start
    while length > 1:
        half = length >> 1
        low += half * int(values[low + half] <= wanted)
        length -= half
    return low if values[low] == wanted else end


@kernel
def add_by_pair(pair: Array, terms: Floats, out: Floats) -> None:
    for path in range(len(pair)):
        out[pair[path]] += terms[path]


@kernel
def inner_links_from(
    links: Csr, limit: int, sources: Array, degrees: Floats, signed: bool, out: Floats
) -> None:
    """Add gz, or hz if `signed`, for each path of `paths_from` to `out`.

    A source's neighbours are taken 64 at a time. A node's mask says which of them it is linked to, so
    the bits that the masks of z and y share are the common neighbours of x, y and z.
    """
    indptr, indices = links
    masks = np.zeros(len(indptr) - 1, np.uint64)
    path = start = 0
    for x in sources:
        middles = indices[indptr[x] : indptr[x + 1]]
        middles = middles[indptr[middles + 1] - indptr[middles] <= limit]
        for word in range(0, max(len(middles), 1), 64):
            batch = middles[word : word + 64]
            for bit, z in enumerate(batch):
                for y in indices[indptr[z] : indptr[z + 1]]:
                    masks[y] |= np.uint64(1) << np.uint64(bit)
            path = start
            for z in middles:
                row = indices[indptr[z] : indptr[z + 1]]
                if masks[z]:
                    up, down = _split(masks[z], batch, degrees, z) if signed else (masks[z], np.uint64(0))
                    counts = out[path:]
                    for i in range(len(row)):
                        counts[i] += _bit_count(masks[row[i]] & up) - _bit_count(masks[row[i]] & down)
                path += len(row)
            for z in batch:
                for y in indices[indptr[z] : indptr[z + 1]]:
                    masks[y] = 0
        start = path


@kernel
def _split(mask: np.uint64, batch: Array, degrees: Floats, z: int) -> tuple[np.uint64, np.uint64]:
    """The bits of `mask` for nodes of larger degree than z, and those for nodes of smaller degree."""
    up = down = np.uint64(0)
    for bit, other in enumerate(batch):
        up |= np.uint64(degrees[other] > degrees[z]) << np.uint64(bit)
        down |= np.uint64(degrees[other] < degrees[z]) << np.uint64(bit)
    return mask & up, mask & down


@inlined
def _bit_count(word: np.uint64) -> np.int64:
    """LLVM turns these steps into one instruction."""
    word = word - ((word >> np.uint64(1)) & np.uint64(0x5555555555555555))
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def inner_links_between(
    links: Csr, pair: Array, first: Array, degrees: Floats, signed: bool, out: Floats
) -> None:
    """Add gz, or hz if `signed`, for each path of `paths_between` to `out`."""
    indptr, indices = links
    middles = indices[first]
    path_of = np.full(len(indptr) - 1, -1, np.int64)
    start = 0
    for path, z in enumerate(middles):
        if pair[path] != pair[start]:
            start = path
        # Each inner link is met once, at its later end, among the pair's earlier middles.
        low, high = np.int64(indptr[z]), np.int64(indptr[z + 1])
        search = high - low > SEARCH_RATIO * (path - start)
        for step in range(start, path) if search else range(low, high):
            if not search and indices[step] > z:
                break
            other = step if search else path_of[indices[step]]
            if _find(indices, low, high, middles[step]) < high if search else other >= start:
                amount = np.sign(degrees[middles[other]] - degrees[z]) if signed else 1.0
                out[path] += amount
                out[other] += -amount if signed else amount
        path_of[z] = path
