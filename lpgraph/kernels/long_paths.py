"""Paths of four steps, which unlike shorter ones cannot be told from counts of walks."""

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import kernel


@kernel
def four_step_paths(links: Csr, sources: Array) -> Floats:
    """The number of paths x - a - b - c - y, in a row per source x."""
    indptr, indices = links
    counts = np.zeros((len(sources), len(indptr) - 1))
    for row, x in enumerate(sources):
        for a in indices[indptr[x] : indptr[x + 1]]:
            for b in indices[indptr[a] : indptr[a + 1]]:
                for c in indices[indptr[b] : indptr[b + 1]]:
                    if b != x and c != x and c != a:
                        for arc in range(indptr[c], indptr[c + 1]):
                            y = indices[arc]
                            counts[row, y] += y != x and y != a and y != b
    return counts
