"""The one routine that cuts scores to the best k, and its use on blocks of rows.

Order is by `comparable` score, then by node number. Scores are reported unrounded.
"""

import numpy as np

from lpgraph.core import arrays
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64

comparable = inlined(arrays.comparable)

# Insertion costs up to k a candidate, so longer lists go through a heap.
LONGEST_INSERTED = 32
LOWEST = -1e300

Best = tuple[Array, Array, Floats]
"""A count per source, and the targets and scores of all lists, one after another."""


@kernel
def new_best(source_count: int, k: int) -> Best:
    return np.zeros(source_count, np.int64), np.empty(source_count * k, np.uint32), np.empty(source_count * k)


@inlined
def keep_best(
    source: int,
    targets: Array,
    scores: Floats,
    count: int,
    allowed: Allowed,
    k: int,
    best: Best,
    start: int,
) -> int:
    """Write the best k of the first `count` targets into `best` from `start` on, and say how many there are.

    The caller has left out known targets, or given them minus infinity.
    """
    if k > LONGEST_INSERTED:
        return _heap_best(
            source, targets, scores, count, allowed, best[1][start : start + k], best[2][start:]
        )
    return merge_best(source, targets, scores, count, allowed, k, best, start, int64(0))


@inlined
def merge_best(
    source: int,
    targets: Array,
    scores: Floats,
    count: int,
    allowed: Allowed,
    k: int,
    best: Best,
    start: int,
    kept: int,
) -> int:
    """`keep_best` by insertion, on top of `kept` earlier ones."""
    _, best_targets, best_scores = best
    first, last, one = uint64(start), uint64(start + k - 1), uint64(1)
    floor = comparable(best_scores[last]) if kept == k else max(allowed.floor, LOWEST)
    for i in range(uint64(count)):
        target, score = targets[i], scores[i]
        if not _passes(source, target, score, floor, allowed):
            continue
        if kept == k:
            if _beats(best_targets[last], best_scores[last], target, score):
                continue
            kept -= 1
        slot = first + uint64(kept)
        while slot > first and _beats(target, score, best_targets[slot - one], best_scores[slot - one]):
            best_targets[slot], best_scores[slot] = best_targets[slot - one], best_scores[slot - one]
            slot -= one
        best_targets[slot], best_scores[slot] = target, score
        kept += 1
        if kept == k:
            floor = comparable(best_scores[last])
    return kept


@inlined
def _passes(source: int, target: int, score: float, floor: float, allowed: Allowed) -> bool:
    """Minus infinity fails too, since the split turns it into NaN."""
    if not comparable(score) >= floor:
        return False
    return len(allowed.target_group) == 0 or allowed.target_group[target] == allowed.source_group[source]


@inlined
def _beats(target: int, score: float, other: int, other_score: float) -> bool:
    rank, other_rank = comparable(score), comparable(other_score)
    return bool((rank > other_rank) | ((rank == other_rank) & (target < other)))


@inlined
def _heap_best(
    source: int, targets: Array, scores: Floats, count: int, allowed: Allowed, nodes: Array, values: Floats
) -> int:
    """`keep_best` through a heap in `nodes` and `values`, which has its worst entry first."""
    floor, size, i = max(allowed.floor, LOWEST), int64(0), 0
    while i < count and size < len(nodes):
        nodes[size], values[size] = targets[i], scores[i]
        size += _passes(source, targets[i], scores[i], floor, allowed)
        i += 1
    for slot in range(size // 2 - 1, -1, -1):
        _sink(nodes, values, size, slot, nodes[slot], values[slot])
    for later in range(i, count):
        target, score = targets[later], scores[later]
        if _beats(target, score, nodes[0], values[0]) and _passes(source, target, score, floor, allowed):
            _sink(nodes, values, size, int64(0), target, score)
    for end in range(size - 1, 0, -1):
        target, score = nodes[end], values[end]
        nodes[end], values[end] = nodes[0], values[0]
        _sink(nodes, values, end, int64(0), target, score)
    return size


@inlined
def _sink(nodes: Array, values: Floats, size: int, slot: int, target: int, score: float) -> None:
    """Put an entry at `slot` of the heap, or below it where it belongs."""
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        if child + 1 < size:
            child += _beats(nodes[child], values[child], nodes[child + 1], values[child + 1])
        if _beats(nodes[child], values[child], target, score):
            break
        nodes[slot], values[slot] = nodes[child], values[child]
        slot = child
    nodes[slot], values[slot] = target, score


@kernel
def best_of_dense(sources: Array, rows: Floats, allowed: Allowed, k: int) -> Best:
    """The best of rows that hold a score for every node, minus infinity being out of reach."""
    indptr, indices = allowed.known
    best = new_best(len(sources), k)
    targets = np.arange(rows.shape[1]).astype(np.uint32)
    scores = np.empty(rows.shape[1])
    filled = 0
    for row, x in enumerate(sources):
        for y in targets:
            scores[y] = rows[row, y]
        scores[x] = -np.inf
        for y in indices[indptr[x] : indptr[x + 1]]:
            scores[y] = -np.inf
        best[0][row] = keep_best(x, targets, scores, len(scores), allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def best_of_sparse(sources: Array, rows: Csr, values: Floats, allowed: Allowed, k: int) -> Best:
    """The best of sparse rows, which need not be sorted."""
    indptr, indices = allowed.known
    best = new_best(len(sources), k)
    known_to = np.zeros(len(indptr) - 1, np.uint32)
    scores = np.empty(len(indptr) - 1)
    filled = 0
    for row, x in enumerate(sources):
        known_to[x] = row + 1
        for y in indices[indptr[x] : indptr[x + 1]]:
            known_to[y] = row + 1
        start = rows.indptr[row]
        targets = rows.indices[start : rows.indptr[row + 1]]
        for i, y in enumerate(targets):
            scores[i] = -np.inf if known_to[y] == row + 1 else values[start + i]
        best[0][row] = keep_best(x, targets, scores, len(targets), allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def look_up(
    rows: Csr, values: Floats, size: int, at_rows: Array, at_columns: Array, missing: float
) -> Floats:
    """Entries of sparse rows, which need not be sorted. It is fastest with `at_rows` in order."""
    found = np.full(len(at_rows), missing)
    place = np.full(size, -1, np.int64)
    spread = -1
    for i, row in enumerate(at_rows):
        if row != spread:
            for entry in range(rows.indptr[row], rows.indptr[row + 1]):
                place[rows.indices[entry]] = entry
            spread = row
        entry = place[at_columns[i]]
        if rows.indptr[row] <= entry < rows.indptr[row + 1]:
            found[i] = values[entry]
    return found


@kernel
def best_in_order(
    sources: Array, order: Array, groups: Array, scores: Floats, allowed: Allowed, k: int
) -> Best:
    """The best of scores that all sources share, given the targets and their groups, by group and rank."""
    indptr, indices = allowed.known
    counts, best_targets, best_scores = new_best(len(sources), k)
    filled = 0
    for row, x in enumerate(sources):
        group = allowed.source_group[x] if len(allowed.source_group) else 0
        known = indices[indptr[x] : indptr[x + 1]]
        for place in range(np.searchsorted(groups, group), len(order)):
            y = order[place]
            if counts[row] == k or groups[place] != group or comparable(scores[y]) < allowed.floor:
                break
            at = np.searchsorted(known, y)
            if y != x and (at == len(known) or known[at] != y):
                best_targets[filled], best_scores[filled] = y, scores[y]
                counts[row] += 1
                filled += 1
    return counts, best_targets, best_scores
