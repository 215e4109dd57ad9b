"""A Markov chain over the partitions of Guimerà and Sales-Pardo's block model."""

import math
from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64


class Partition(NamedTuple):
    links: Csr
    group: Array
    sizes: Array
    """The number of nodes in each slot. An empty slot is no group, and adds nothing to any sum."""
    between: Array
    """The links between two slots, or within one."""
    log_factorials: Floats


@kernel
def advance(partition: Partition, steps: int, random: np.random.Generator) -> None:
    group, sizes = partition.group, partition.sizes
    near = np.zeros(len(sizes), np.int64)
    used = len(sizes)
    for _ in range(steps):
        while not sizes[used - 1]:
            used -= 1
        x = int(random.random() * len(group))
        used = _try_move(partition, x, used, near, random.random(), random.random())


@inlined
def _try_move(partition: Partition, x: int, used: int, near: Array, pick: float, luck: float) -> int:
    """Take x out, and offer it one of the other groups or one of its own. Give the slots now in use."""
    (indptr, indices), group, sizes, _, _ = partition
    for arc in range(indptr[x], indptr[x + 1]):
        near[group[indices[arc]]] += 1
    old = int64(group[x])
    _shift(partition, old, used, near, -1)
    groups = 0
    for slot in range(used):
        groups += sizes[slot] > 0
    wanted, new = int(pick * (groups + 1)), int64(0)
    if wanted == groups:
        while new < used and sizes[new]:
            new += 1
    else:
        while wanted or not sizes[new]:
            wanted -= sizes[new] > 0
            new += 1
    if new != old and new < len(sizes):
        wider = max(used, new + 1)
        rise = _cost_of_joining(partition, new, wider, near) - _cost_of_joining(partition, old, wider, near)
        if rise <= 0 or luck < np.exp(-rise):
            group[x], used = new, wider
    _shift(partition, group[x], used, near, 1)
    for slot in range(used):
        near[slot] = 0
    return used


@inlined
def _shift(partition: Partition, slot: int, used: int, near: Array, sign: int) -> None:
    partition.sizes[slot] += sign
    for other in range(used):
        if near[other]:
            partition.between[slot, other] += sign * near[other]
            partition.between[other, slot] = partition.between[slot, other]


@inlined
def _cost_of_joining(partition: Partition, slot: int, used: int, near: Array) -> float:
    sizes, size, cost = partition.sizes, partition.sizes[slot], 0.0
    for other in range(used):
        pairs = size * (size - 1) // 2 if other == slot else size * sizes[other]
        links = partition.between[slot, other]
        cost += _energy(partition, pairs + sizes[other], links + near[other]) - _energy(
            partition, pairs, links
        )
    return cost


@inlined
def _energy(partition: Partition, pairs: int, links: int) -> float:
    """ln(pairs + 1) + ln binom(pairs, links)."""
    table = partition.log_factorials
    if pairs + 1 < len(table):
        return float(table[uint64(pairs + 1)] - table[uint64(links)] - table[uint64(pairs - links)])
    return math.lgamma(pairs + 2) - math.lgamma(links + 1) - math.lgamma(pairs - links + 1)


@kernel
def add_columns(group: Array, chances: Array, sources: Array, out: Floats) -> None:
    """Add a partition's score of each node, from each source, to `out`, which has a column per source."""
    by_group = np.empty((len(chances), len(sources)))
    for slot in range(len(chances)):
        for column, x in enumerate(sources):
            by_group[slot, column] = chances[slot, group[x]]
    for y in range(len(group)):
        slot = group[y]
        for column in range(len(sources)):
            out[y, column] += by_group[slot, column]
