"""Cannistraci-Hebb scores over paths x - p - q - y. Their inner nodes are the pair's local community."""

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import kernel


@kernel
def _row(links: Csr, node: int) -> Array:
    return links.indices[links.indptr[node] : links.indptr[node + 1]]


@kernel
def pairs(links: Csr, reward: bool, xs: Array, ys: Array, by_last: Floats) -> Floats:
    """With `reward`, links inside the community count. `by_last` gets the last pair's share of each q."""
    size = len(links.indptr) - 1
    beside_x, inside = np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    members, factors, scores = np.empty(size + 1, np.uint32), np.zeros(size), np.zeros(len(xs))
    for pair, x in enumerate(xs):
        y, count = ys[pair], 0
        if pair == 0 or x != xs[pair - 1]:
            for p in _row(links, xs[pair - 1]):
                beside_x[p] = 0
            for p in _row(links, x):
                beside_x[p] = 1
        linked, beside_x[y] = beside_x[y], 0
        for q in _row(links, y):
            on_path = False
            for p in _row(links, q):
                if beside_x[p] and q != x:
                    on_path, members[count] = True, p
                    count, inside[p] = count + 1 - inside[p], 1
            if on_path:
                members[count] = q
                count, inside[q] = count + 1 - inside[q], 1
        for v in members[:count]:
            internal = external = 0
            for z in _row(links, v):
                internal += inside[z]
                external += (inside[z] == 0) & (z != x) & (z != y)
            factors[v] = np.sqrt((1 + internal * reward) / (1 + external))
        for q in _row(links, y):
            total = 0.0
            if inside[q]:
                for p in _row(links, q):
                    total += factors[p] * beside_x[p]
            by_last[q] = total * factors[q]
            scores[pair] += by_last[q]
        for v in members[:count]:
            inside[v], factors[v] = 0, 0.0
        beside_x[y] = linked
    return scores
