"""A Markov chain over the dendrograms of Clauset, Moore and Newman.

Leaves are the nodes 0..n-1, and inner nodes follow. Each link is kept in a list at its ends' lowest
common ancestor, so a move looks only at the links of the one inner node that it splits.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64

NONE = -1


class Dendrogram(NamedTuple):
    ends: Array
    """The two ends of each link."""
    children: Array
    parent: Array
    sizes: Array
    members: Array
    """The leaves below each node, as bits."""
    first_link: Array
    next_link: Array
    link_counts: Array


@kernel
def join(tree: Dendrogram, random: np.random.Generator) -> None:
    """Make a random tree of the leaves, whose root is the last node, and hang the links in it."""
    leaves = (len(tree.parent) + 1) // 2
    loose = np.arange(leaves)
    for leaf in range(leaves):
        tree.members[leaf, leaf >> 3] = 1 << (leaf & 7)
    for node in range(leaves, len(tree.parent)):
        for side in range(2):
            left = 2 * leaves - node - side
            pick = int(random.random() * left)
            tree.children[node, side], tree.parent[loose[pick]] = loose[pick], node
            loose[pick] = loose[left - 1]
        loose[left - 1] = node
        _unite(tree, node)
    for link in range(len(tree.ends)):
        node = tree.ends[link, 0]
        while not _holds(tree, node, tree.ends[link, 1]):
            node = tree.parent[node]
        _hang(tree, link, node)


@kernel
def advance(tree: Dendrogram, steps: int, random: np.random.Generator) -> None:
    leaves = (len(tree.parent) + 1) // 2
    for _ in range(steps if leaves > 2 else 0):
        pick = int(random.random() * 2 * (leaves - 2))
        _try_swap(tree, leaves + (pick >> 1), pick & 1, random.random())


@inlined
def _try_swap(tree: Dendrogram, node: int, side: int, luck: float) -> None:
    """Swap a child of `node` with the sibling of `node`, if Metropolis' rule allows."""
    above = tree.parent[node]
    other_side = int(tree.children[above, 0] == node)
    moved, kept, sibling = (
        tree.children[node, side],
        tree.children[node, 1 - side],
        tree.children[above, other_side],
    )
    inner, link = 0, tree.first_link[above]
    while link != NONE:
        inner += _touches(tree, kept, link)
        link = tree.next_link[link]
    a, b, c = tree.sizes[moved], tree.sizes[kept], tree.sizes[sibling]
    low, high = tree.link_counts[node], tree.link_counts[above]
    before = _likelihood(low, a * b) + _likelihood(high, (a + b) * c)
    gain = _likelihood(inner, b * c) + _likelihood(low + high - inner, (b + c) * a) - before
    if gain < 0 and luck >= np.exp(gain):
        return
    tree.children[node, side], tree.children[above, other_side] = sibling, moved
    tree.parent[sibling], tree.parent[moved] = node, above
    _unite(tree, node)
    lists = tree.first_link[node], tree.first_link[above]
    tree.first_link[node] = tree.first_link[above] = NONE
    tree.link_counts[node] = tree.link_counts[above] = 0
    for link in lists:
        while link != NONE:
            following = tree.next_link[link]
            _hang(tree, link, above if _touches(tree, moved, link) else node)
            link = following


@inlined
def _likelihood(links: int, pairs: int) -> float:
    if links == 0 or links == pairs:
        return 0.0
    return float(links * np.log(links / pairs) + (pairs - links) * np.log1p(-links / pairs))


@inlined
def _holds(tree: Dendrogram, node: int, leaf: int) -> int:
    return int(tree.members[node, leaf >> 3] >> (leaf & 7) & 1)


@inlined
def _touches(tree: Dendrogram, node: int, link: int) -> int:
    return _holds(tree, node, tree.ends[link, 0]) | _holds(tree, node, tree.ends[link, 1])


@inlined
def _hang(tree: Dendrogram, link: int, node: int) -> None:
    tree.next_link[link], tree.first_link[node] = tree.first_link[node], link
    tree.link_counts[node] += 1


@inlined
def _unite(tree: Dendrogram, node: int) -> None:
    left, right = tree.children[node, 0], tree.children[node, 1]
    tree.sizes[node] = tree.sizes[left] + tree.sizes[right]
    for byte in range(tree.members.shape[1]):
        tree.members[node, byte] = tree.members[left, byte] | tree.members[right, byte]


@kernel
def flatten(tree: Dendrogram) -> tuple[Array, Array, Floats]:
    """Each leaf's place from left to right, and the size and density of the inner node in each gap.

    The lowest common ancestor of two leaves is the largest inner node between their places.
    """
    leaves = (len(tree.parent) + 1) // 2
    places, sizes, densities = (
        np.zeros(len(tree.parent), np.uint32),
        np.zeros(leaves, np.int32),
        np.zeros(leaves),
    )
    waiting, count = np.full(leaves, len(tree.parent) - 1), int(leaves > 1)
    while count:
        count -= 1
        node = waiting[count]
        left, right = tree.children[node, 0], tree.children[node, 1]
        places[left], places[right] = places[node], places[node] + tree.sizes[left]
        sizes[places[right] - 1] = tree.sizes[node]
        densities[places[right] - 1] = tree.link_counts[node] / (tree.sizes[left] * tree.sizes[right])
        for child in (left, right):
            waiting[count] = child
            count += child >= leaves
    return places[:leaves].copy(), sizes, densities


@kernel
def add_rows(places: Array, sizes: Array, densities: Floats, sources: Array, out: Floats) -> None:
    """Add a flattened tree's score of each node, from each source, to `out`."""
    by_place = np.zeros(len(places))
    for row, x in enumerate(sources):
        start = int64(places[x])
        for direction in (1, -1):
            largest, density = 0, 0.0
            for place in range(start + direction, len(places) if direction > 0 else -1, direction):
                gap = uint64(place - (direction > 0))
                if sizes[gap] > largest:
                    largest, density = sizes[gap], densities[gap]
                by_place[uint64(place)] = density
        for y in range(len(places)):
            out[row, y] += by_place[places[y]]
