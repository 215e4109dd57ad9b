"""Where a walk from a source is after one, two and three steps, at a bounded cost."""

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import int64, kernel, uint64
from lpgraph.kernels.accumulator import add_row, drain, new_accumulator

OCTAVES = 64


@kernel
def rows(
    links: Csr, onward: Csr, prior: Floats, popular: Array, budget: int, sources: Array, most: int
) -> tuple[Floats, Array, Array]:
    """The three chances and `prior` added up, times the source's degree, as CSR parts of at `most` entries.

    The third step follows `onward`, for at most `budget` arcs, from the nodes that send most along each.
    The `popular` nodes are in every row.
    """
    indptr, indices = links
    accumulator = new_accumulator(len(prior))
    sums, _, touched = accumulator
    shares, octaves = np.empty(len(prior)), np.empty(len(prior), np.int64)
    scores, targets = np.empty(most), np.empty(most, np.int32)
    starts, unweighted = np.zeros(len(sources) + 1, np.int32), np.empty(0)
    shortcut = Csr(np.array([0, len(popular)], np.uint32), popular)
    for row, x in enumerate(sources):
        count, degree = 0, max(indptr[x + 1] - indptr[x], 1)
        for z in indices[indptr[x] : indptr[x + 1]]:
            count = add_row(accumulator, count, links, z, 1 / (indptr[z + 1] - indptr[z]), unweighted)
        reached = count
        last = _affordable(onward, sums, touched[:reached], budget, shares, octaves)
        for i in range(reached):
            if octaves[i] < last and touched[i] != x:
                count = add_row(accumulator, count, onward, touched[i], shares[i], unweighted)
        count = add_row(accumulator, count, links, x, 1.0, unweighted)
        count = add_row(accumulator, count, shortcut, 0, 0.0, unweighted)
        start = starts[row]
        drain(accumulator, count, scores[start:])
        for i in range(count):
            targets[start + i] = touched[i]
            scores[start + i] += degree * prior[touched[i]]
        starts[row + 1] = start + count
    return scores[: starts[-1]], targets[: starts[-1]], starts


@kernel
def _affordable(onward: Csr, sums: Floats, nodes: Array, budget: int, shares: Floats, octaves: Array) -> int:
    """Fill in what each node sends per arc and its power of two. Give the first power that costs too much."""
    costs, bits = np.zeros(OCTAVES, np.int64), shares.view(np.int64)
    for i, node in enumerate(nodes):
        arcs = int64(onward.indptr[node + 1] - onward.indptr[node])
        shares[i] = sums[node] / max(arcs, 1)
        octaves[i] = min(max(1023 + OCTAVES // 4 - (bits[i] >> 52), 0), OCTAVES - 1)
        costs[octaves[i]] += arcs
    return int(np.searchsorted(np.cumsum(costs), budget, side="right"))


@kernel
def new_pairs(
    known: Csr, sources: Array, lowest: Array, rows: Csr, scores: Floats
) -> tuple[Floats, Array, Array]:
    """The CSR parts of rows without each source itself, its known targets, and those below its `lowest`."""
    kept, targets = np.empty(len(scores) + 1), np.empty(len(scores) + 1, np.int32)
    starts, known_to = np.zeros(len(sources) + 1, np.int32), np.zeros(len(known.indptr) - 1, np.uint32)
    count = 0
    for row, x in enumerate(sources):
        known_to[x] = row + 1
        known_to[known.indices[known.indptr[x] : known.indptr[x + 1]]] = row + 1
        for entry in range(uint64(rows.indptr[row]), uint64(rows.indptr[row + 1])):
            y = rows.indices[entry]
            kept[count], targets[count] = scores[entry], y
            count += (y >= lowest[row]) & (known_to[y] != row + 1)
        starts[row + 1] = count
    return kept[:count], targets[:count], starts
