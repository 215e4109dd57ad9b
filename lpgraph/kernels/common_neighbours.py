"""The paths x - z - y themselves, for formulas that need more than a factor per step, and for given pairs.

Paths through a node with more than `limit` links are skipped.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64
from lpgraph.kernels.batches import STEP, find, length, places, prefetch_rows, span, take

# Search a long row for the entries of a short one, rather than scan it, from this ratio of lengths on.
SEARCH_RATIO = 12
LONGEST_MERGED = 32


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
            if length(links, z) > limit:
                continue
            for onward in range(uint64(indptr[z]), uint64(indptr[z + 1])):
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
    most = 0
    for i in range(len(sources)):
        most += min(length(links, sources[i]), length(reverse, targets[i]))
    paths, arc_to = _new_paths(most), np.zeros(len(links.indptr), np.uint32)
    count = _intersect(links, reverse, limit, sources, targets, paths, arc_to)
    return Paths(paths.pair[:count], paths.first[:count], paths.second[:count])


@inlined
def _intersect(
    links: Csr, reverse: Csr, limit: int, sources: Array, targets: Array, paths: Paths, arc_to: Array
) -> int:
    """Short rows are merged, a short one is searched for in a long one, and long ones meet through marks."""
    count, marked, one = int64(0), -1, uint64(1)
    for i in range(uint64(len(sources))):
        prefetch_rows(links, sources, i)
        prefetch_rows(reverse, targets, i)
        x, y = sources[i], targets[i]
        (arc, end), (back, back_end) = span(links, x), span(reverse, y)
        ahead, behind = length(links, x), length(reverse, y)
        if behind > SEARCH_RATIO * ahead:
            for step in range(arc, end):
                found = find(reverse.indices, back, back_end, links.indices[step])
                count = _note(links, limit, paths, count, i, step, found) if found < back_end else count
        elif ahead > SEARCH_RATIO * behind and marked != x:
            for step in range(back, back_end):
                found = find(links.indices, arc, end, reverse.indices[step])
                count = _note(links, limit, paths, count, i, found, step) if found < end else count
        elif ahead + behind <= LONGEST_MERGED:
            while arc < end and back < back_end:
                z, other = links.indices[arc], reverse.indices[back]
                count = _note(links, limit, paths, count, i, arc, back) if z == other else count
                arc, back = arc + uint64(z <= other), back + uint64(other <= z)
        else:
            for start in range(arc, end if marked != x else arc, STEP):
                arcs = places(start, end)
                for place, z in enumerate(take(links.indices, arcs)):
                    arc_to[z] = arcs[place] + one  # an entry counts only while it lies in x's own row
            marked = int64(x)
            for step in range(back, back_end):
                found = uint64(arc_to[reverse.indices[step]]) - one
                count = (
                    _note(links, limit, paths, count, i, found, step) if found - arc < end - arc else count
                )
    return int(count)


@inlined
def _note(links: Csr, limit: int, paths: Paths, count: int, pair: int, first: int, second: int) -> int:
    if limit < len(links.indptr) - 1 and length(links, links.indices[first]) > limit:
        return count
    paths.pair[count], paths.first[count], paths.second[count] = pair, first, second
    return count + 1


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
                    masks[y] |= uint64(1) << uint64(bit)
            path = start
            for z in middles:
                row = indices[indptr[z] : indptr[z + 1]]
                if masks[z]:
                    up, down = _split(masks[z], batch, degrees, z) if signed else (masks[z], uint64(0))
                    counts = out[path:]
                    for i in range(len(row)):
                        counts[i] += _bit_count(masks[row[i]] & up) - _bit_count(masks[row[i]] & down)
                path += len(row)
            for z in batch:
                for y in indices[indptr[z] : indptr[z + 1]]:
                    masks[y] = 0
        start = path


@kernel
def _split(mask: int, batch: Array, degrees: Floats, z: int) -> tuple[int, int]:
    """The bits of `mask` for nodes of larger degree than z, and those for nodes of smaller degree."""
    up = down = uint64(0)
    for bit, other in enumerate(batch):
        up |= uint64(degrees[other] > degrees[z]) << uint64(bit)
        down |= uint64(degrees[other] < degrees[z]) << uint64(bit)
    return mask & up, mask & down


@inlined
def _bit_count(word: int) -> int:
    """LLVM turns these steps into one instruction."""
    word = word - ((word >> uint64(1)) & uint64(0x5555555555555555))
    word = (word & uint64(0x3333333333333333)) + ((word >> uint64(2)) & uint64(0x3333333333333333))
    word = (word + (word >> uint64(4))) & uint64(0x0F0F0F0F0F0F0F0F)
    return int64((word * uint64(0x0101010101010101)) >> uint64(56))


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
        low, high = int64(indptr[z]), int64(indptr[z + 1])
        search = high - low > SEARCH_RATIO * (path - start)
        for step in range(start, path) if search else range(low, high):
            if not search and indices[step] > z:
                break
            other = step if search else path_of[indices[step]]
            if find(indices, *span(links, z), middles[step]) < uint64(high) if search else other >= start:
                amount = np.sign(degrees[middles[other]] - degrees[z]) if signed else 1.0
                out[path] += amount
                out[other] += -amount if signed else amount
        path_of[z] = path
