"""Counts over a graph's rows."""

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import kernel


@kernel
def sum_over_rows(links: Csr, values: Floats, nodes: Array | None = None) -> Floats:
    """For each of `nodes`, or for every node, the sum of its neighbours' values."""
    indptr, indices = links
    sums = np.empty(len(indptr) - 1 if nodes is None else len(nodes))
    for row in range(len(sums)):
        x = row if nodes is None else nodes[row]
        total = 0.0
        for y in indices[indptr[x] : indptr[x + 1]]:
            total += values[y]
        sums[row] = total
    return sums


@kernel
def count_triangles(links: Csr) -> Floats:
    """Triangles through each node of a symmetric pattern."""
    indptr, indices = _toward_hubs(links)
    size = len(indptr) - 1
    counts = np.zeros(size, np.int64)
    marked = np.zeros(size, np.uint8)
    for x in range(size):
        row = indices[indptr[x] : indptr[x + 1]]
        marked[row] = 1
        for y in row:
            found = 0
            for z in indices[indptr[y] : indptr[y + 1]]:
                counts[z] += marked[z]
                found += marked[z]
            counts[x] += found
            counts[y] += found
        marked[row] = 0
    return counts.astype(np.float64)


@kernel
def _toward_hubs(links: Csr) -> tuple[Array, Array]:
    """Each link once, pointing at its end of larger degree, so that no row is long."""
    indptr, indices = links
    degree = indptr[1:] - indptr[:-1]
    starts = np.zeros(len(indptr), np.uint32)
    kept = np.empty(len(indices), np.uint32)
    count = 0
    for x in range(len(degree)):
        for y in indices[indptr[x] : indptr[x + 1]]:
            kept[count] = y
            count += (degree[y] > degree[x]) | ((degree[y] == degree[x]) & (y > x))
        starts[x + 1] = count
    return starts, kept[:count]
