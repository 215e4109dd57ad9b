"""Breadth-first searches on a symmetric pattern."""

from typing import Any, NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import int64, kernel
from lpgraph.kernels.accumulator import Accumulator, add_row, new_accumulator
from lpgraph.kernels.selection import Best, keep_best, new_best


class Closeness(NamedTuple):
    links: Csr
    by_distance: Floats
    """A score for each distance from 0 that is within reach. It never rises."""
    per_common: float
    """What each common neighbour adds."""


@kernel
def _widen(links: Csr, seen: Accumulator, start: int, stop: int, amount: float) -> int:
    """List the next level after the one at `start:stop`, adding `amount` along every arc. Give its end."""
    count, unweighted = stop, seen.sums[:0]
    for i in range(start, stop):
        count = add_row(seen, count, links, seen.touched[i], amount, unweighted)
    return count


@kernel
def _forget(seen: Accumulator, count: int) -> None:
    for y in seen.touched[:count]:
        seen.sums[y] = -0.0


@kernel
def _search(closeness: Closeness, x: int, allowed: Allowed, k: int, seen: Accumulator, scores: Floats) -> int:
    """List and score whole levels, until no farther node could be among the best k allowed ones."""
    links, by_distance, per_common = closeness
    groups, nodes = allowed.target_group, seen.touched
    wanted = k + int64(allowed.known.indptr[x + 1] - allowed.known.indptr[x])
    nodes[0], seen.sums[x], scores[0] = x, 0.0, 0.0
    start: Any = int64(0)  # a literal would compile the callees twice
    stop = start + 1
    for distance in range(1, len(by_distance)):
        score = by_distance[distance]
        enough = wanted <= 0 or score + abs(score) * 1e-9 < allowed.floor
        if start == stop or (distance > 2 and enough and score < by_distance[distance - 1]):
            break
        start, stop = stop, _widen(links, seen, start, stop, per_common if distance == 2 else 0.0)
        for i in range(start, stop):
            scores[i] = score
            wanted -= len(groups) == 0 or groups[nodes[i]] == allowed.source_group[x]
    for i in range(stop):
        scores[i] += seen.sums[nodes[i]]
    _forget(seen, stop)
    return int(stop)


@kernel
def top(closeness: Closeness, sources: Array, allowed: Allowed, k: int) -> Best:
    indptr, indices = allowed.known
    size = len(indptr) - 1
    best, seen, scores = new_best(len(sources), k), new_accumulator(size), np.empty(size)
    known_to, filled = np.zeros(size, np.uint32), 0
    for row, x in enumerate(sources):
        count = _search(closeness, x, allowed, k, seen, scores)
        known_to[x] = row + 1
        for y in indices[indptr[x] : indptr[x + 1]]:
            known_to[y] = row + 1
        for i in range(count):
            if known_to[seen.touched[i]] == row + 1:
                scores[i] = -np.inf
        best[0][row] = keep_best(x, seen.touched, scores, count, allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def fill_rows(closeness: Closeness, sources: Array, allowed: Allowed, rows: Floats) -> None:
    size = rows.shape[1]
    seen, scores = new_accumulator(size), np.empty(size)
    for row, x in enumerate(sources):
        for i in range(_search(closeness, x, allowed, size, seen, scores)):
            rows[row, seen.touched[i]] = scores[i]


@kernel
def _meets(links: Csr, nodes: Array, other: Accumulator) -> tuple[bool, int]:
    """Whether the other search has seen one of these nodes, and how many arcs they have."""
    met, arcs = False, 0
    for y in nodes:
        met |= other.bits[y] == 0
        arcs += int64(links.indptr[y + 1] - links.indptr[y])
    return met, arcs


@kernel
def distances(links: Csr, xs: Array, ys: Array, most: int) -> Array:
    """The distance of each pair, or 0 beyond `most`. It searches from both ends, the cheaper one first.

    A run of pairs with one source shares the search from that end.
    """
    size = len(links.indptr) - 1
    near, far, found = new_accumulator(size), new_accumulator(size), np.zeros(len(xs), np.int64)
    depths = np.zeros(size, np.int64)
    zero: Any = int64(0)
    one = zero + 1
    start = stop = depth = arcs = run_end = zero
    for pair, y in enumerate(ys):
        if pair == run_end:
            x = xs[pair]
            while run_end < len(xs) and xs[run_end] == x:
                run_end += 1
            _forget(near, stop)
            near.touched[0], near.sums[x], depths[x] = x, 0.0, 0
            start, stop, depth, arcs = zero, one, zero, _meets(links, near.touched[:1], far)[1]
        far.touched[0], far.sums[y] = y, 0.0
        far_start, far_stop, far_depth = zero, one, zero
        met, far_arcs = _meets(links, far.touched[:1], near)
        while not met and arcs and far_arcs and depth + far_depth < most:
            if arcs <= far_arcs * (run_end - pair):
                start, stop, depth = stop, _widen(links, near, start, stop, 0.0), depth + 1
                for z in near.touched[start:stop]:
                    depths[z] = depth
                met, arcs = _meets(links, near.touched[start:stop], far)
            else:
                far_start, far_stop = far_stop, _widen(links, far, far_start, far_stop, 0.0)
                met, far_arcs = _meets(links, far.touched[far_start:far_stop], near)
                far_depth += 1
        if met:
            found[pair] = depth + far_depth if far_depth else depths[y]
        _forget(far, far_stop)
    return found
