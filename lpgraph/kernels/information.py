"""The self-information of links between degrees, for `mutual_information`."""

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import kernel


@kernel
def link_information(degrees: Array, m: float) -> Floats:
    """-log2 of the chance that two nodes are linked, for each pair of the sorted, distinct `degrees`."""
    table = np.zeros((len(degrees), len(degrees)))
    for i, a in enumerate(degrees):
        log_unlinked, steps = 0.0, 0
        for j, b in enumerate(degrees[: i + 1]):
            if b == 0:
                chance = 1 / (2 * m) if m else 1.0
            elif a + b > m:
                chance = 1.0
            else:
                while steps < b:
                    log_unlinked += np.log1p(-a / (m - steps))
                    steps += 1
                chance = -np.expm1(log_unlinked)
            table[i, j] = table[j, i] = 0.0 - np.log2(chance)
    return table


@kernel
def mean_among_neighbours(links: Csr, classes: Array, table: Floats) -> Floats:
    """For each node, the mean of `table` over the classes of all pairs of its neighbours."""
    indptr, indices = links
    means = np.zeros(len(indptr) - 1)
    counts, present = np.zeros(len(table)), np.empty(len(table) + 1, np.int64)
    for z in range(len(means)):
        row = indices[indptr[z] : indptr[z + 1]]
        found = 0
        for v in row:
            present[found] = classes[v]
            found += counts[classes[v]] == 0
            counts[classes[v]] += 1
        total = 0.0
        for i, a in enumerate(present[:found]):
            total += counts[a] * (counts[a] - 1) / 2 * table[a, a]
            for b in present[:i]:
                total += counts[a] * counts[b] * table[a, b]
        counts[present[:found]] = 0
        means[z] = total / (len(row) * (len(row) - 1) / 2) if len(row) > 1 else 0.0
    return means
