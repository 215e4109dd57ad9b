"""The one routine that cuts scores to the best k, and its use on blocks of rows.

Order is by `comparable` score, then by node number. Scores are reported unrounded.
"""

import numpy as np

from lpgraph.core import arrays
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, kernel

comparable = inlined(arrays.comparable)

# Insertion costs up to k a candidate, so longer lists are sorted instead.
LONGEST_INSERTED = 256
LOWEST = -1e300

Best = tuple[Array, Array, Floats]
"""A count per source, and the targets and scores of all lists, one after another."""


@kernel
def new_best(source_count: int, k: int) -> Best:
    return np.zeros(source_count, np.int64), np.empty(source_count * k, np.uint32), np.empty(source_count * k)


@kernel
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
    _, best_targets, best_scores = best
    groups = allowed.target_group
    group = allowed.source_group[source] if len(groups) else 0
    floor = max(allowed.floor, LOWEST)
    if min(k, count) > LONGEST_INSERTED:
        return _sort_best(targets[:count], scores[:count], groups, group, floor, k, best, start)
    kept = 0
    for i in range(count):
        rank = comparable(scores[i])
        if not rank >= floor:  # also true of minus infinity, which the split turns into NaN
            continue
        target = targets[i]
        if len(groups) and groups[target] != group:
            continue
        if kept == k:
            if rank == floor and target > best_targets[start + k - 1]:
                continue
            kept -= 1
        slot = start + kept
        while slot > start:
            above = comparable(best_scores[slot - 1])
            if above > rank or (above == rank and best_targets[slot - 1] < target):
                break
            best_targets[slot], best_scores[slot] = best_targets[slot - 1], best_scores[slot - 1]
            slot -= 1
        best_targets[slot], best_scores[slot] = target, scores[i]
        kept += 1
        if kept == k:
            floor = comparable(best_scores[start + k - 1])
    return kept


@kernel
def _sort_best(
    targets: Array, scores: Floats, groups: Array, group: int, floor: float, k: int, best: Best, start: int
) -> int:
    passed = [
        (-comparable(scores[i]), targets[i], scores[i])
        for i in range(len(targets))
        if comparable(scores[i]) >= floor and (len(groups) == 0 or groups[targets[i]] == group)
    ]
    passed.sort()
    kept = min(k, len(passed))
    for slot in range(kept):
        _, best[1][start + slot], best[2][start + slot] = passed[slot]
    return kept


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
def best_in_order(sources: Array, order: Array, scores: Floats, allowed: Allowed, k: int) -> Best:
    """The best of scores that are the same for every source, given the nodes in rank order."""
    indptr, indices = allowed.known
    groups = allowed.target_group[order] if len(allowed.target_group) else np.zeros(len(order), np.int32)
    by_group = np.argsort(groups, kind="mergesort") if len(allowed.target_group) else np.arange(len(order))
    order, groups = order[by_group], groups[by_group]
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
