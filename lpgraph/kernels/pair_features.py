"""Many features of given pairs in one pass. Pairs with the same source should be consecutive.

Sums are float64 and results float32, so that a pair gets the same features from either end.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import kernel, uint64

# The sums of one node fill a cache line.
CHANNELS = 8


class Steps(NamedTuple):
    """A float32 factor per arc and channel, for the paths x - z - y and x - z - q - y."""

    first: Array
    """For the arc from x to z."""
    second: Array
    """For the arc that leaves z."""
    third: Array
    """For the arc from y back to q."""


@kernel
def path_sums(links: Csr, steps: Steps, sources: Array, targets: Array, out: Array) -> None:
    """Write each channel's sum over paths of two steps, then of three, into the rows of `out`.

    Two steps are spread once per source, and the third is gathered at each target.
    """
    indptr, indices = links
    first, second, third = steps
    place = np.zeros(len(indptr) - 1, np.uint32)  # row 0 of the sums stays 0, for nodes that are not reached
    sums = np.zeros((len(indptr), CHANNELS))
    reached = np.empty(len(indptr), np.uint32)
    count = np.uint32(0)
    for i, x in enumerate(sources):
        if i == 0 or x != sources[i - 1]:
            for row in range(1, count + 1):
                place[reached[row]] = 0
            sums[1 : count + 1] = 0
            count = _spread(links, first, second, x, place, reached, sums)
        y = targets[i]
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = 0.0  # an array would live in memory, not in registers
        for arc in range(uint64(indptr[y]), uint64(indptr[y + 1])):
            q = place[indices[arc]]
            if q:
                s0 += sums[q, 0] * third[arc, 0]
                s1 += sums[q, 1] * third[arc, 1]
                s2 += sums[q, 2] * third[arc, 2]
                s3 += sums[q, 3] * third[arc, 3]
                s4 += sums[q, 4] * third[arc, 4]
                s5 += sums[q, 5] * third[arc, 5]
                s6 += sums[q, 6] * third[arc, 6]
                s7 += sums[q, 7] * third[arc, 7]
        totals = (s0, s1, s2, s3, s4, s5, s6, s7)
        for channel in range(CHANNELS):
            out[channel, i] = sums[place[y], channel]
            out[CHANNELS + channel, i] = totals[channel]


@kernel
def _spread(
    links: Csr, first: Array, second: Array, x: int, place: Array, reached: Array, sums: Floats
) -> np.uint32:
    indptr, indices = links
    count = np.uint32(0)
    for arc in range(uint64(indptr[x]), uint64(indptr[x + 1])):
        z = indices[arc]
        for onward in range(uint64(indptr[z]), uint64(indptr[z + 1])):
            q = indices[onward]
            if q == x:
                continue
            if place[q] == 0:
                count = np.uint32(count + 1)
                place[q], reached[count] = count, q
            row = place[q]
            for channel in range(CHANNELS):
                sums[row, channel] += np.float64(first[arc, channel]) * second[onward, channel]
    return count


@kernel
def shortest_paths(links: Csr, sources: Array, targets: Array, out: Array) -> None:
    """Write 1 / distance, and the sum over shortest paths of 1 / the product of their inner degrees."""
    indptr, indices = links
    size = len(indptr) - 1
    level, flow, queue = np.zeros(size, np.int32), np.zeros(size), np.empty(size, np.uint32)
    head = tail = 0
    for i, x in enumerate(sources):
        if i == 0 or x != sources[i - 1]:
            level[queue[:tail]] = 0
            queue[0], level[x], flow[x], head, tail = x, 1, indptr[x + 1] - indptr[x], 0, 1
        y = targets[i]
        # The search goes on only until the level before y's is done.
        while head < tail and (level[y] == 0 or level[queue[head]] < level[y]):
            z = queue[head]
            head += 1
            share, onward = flow[z] / (indptr[z + 1] - indptr[z]), level[z] + 1
            for q in indices[indptr[z] : indptr[z + 1]]:
                if level[q] == 0:
                    queue[tail], level[q], flow[q] = q, onward, 0.0
                    tail += 1
                flow[q] += share * (level[q] == onward)
        out[0, i], out[1, i] = (1 / (level[y] - 1), flow[y]) if level[y] > 1 else (0.0, 0.0)


@kernel
def leading_products(
    left: Array, right: Array, cuts: Array, sources: Array, targets: Array, out: Array
) -> None:
    """Write the inner product of each pair's vectors over their first `cuts[0]`, `cuts[1]`, ... entries."""
    for i, x in enumerate(sources):
        y, total, start = targets[i], 0.0, uint64(0)
        for number, cut in enumerate(cuts):
            for j in range(start, uint64(cut)):
                total += np.float64(left[x, j]) * right[y, j]
            out[number, i], start = total, uint64(cut)
