"""Wang, Satuluri and Parthasarathy's local model: a Markov random field on a few nodes between x and y.

A state of the field, and a set of its nodes, are bits in the order of `central`. x and y come first.
"""

from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, kernel, uint64
from lpgraph.kernels.batches import length

BOTH_ENDS = 3
MOST_SWEEPS = 500
TOLERANCE = 1e-12


class Events(NamedTuple):
    links: Csr
    of_node: Csr
    total: int
    max_length: int
    size: int


@kernel
def scores(events: Events, sources: Array, targets: Array) -> Floats:
    out = np.zeros(len(sources))
    central = np.empty(events.size + events.max_length, np.int64)
    next_to = np.zeros(len(events.links.indptr), np.uint8)
    seen = np.zeros(events.total, np.int64)
    for pair in range(len(sources)):
        count = choose(events, sources[pair], targets[pair], central, next_to)
        if count > 2:
            out[pair] = _chance_of_both(_frequencies(events, central[:count], seen))
    return out


@kernel
def choose(events: Events, x: int, y: int, central: Array, next_to: Array) -> int:
    """Fill `central` with the ends and the nodes of the best paths between them, and say how many."""
    indptr, indices = events.links
    central[0], central[1] = min(x, y), max(x, y)
    around = indices[indptr[central[1]] : indptr[central[1] + 1]]
    for z in around:
        next_to[z] = 1
    path, arcs, best = np.empty((3, events.max_length), np.int64)
    count, steps = 2, 2
    while count < events.size and steps <= events.max_length:
        if not _best_new_path(events, central[:count], steps, next_to, path, arcs, best):
            steps += 1
            continue
        for z in best[1:steps]:
            central[count] = z
            count += not _among(central, count, z)
    for z in around:
        next_to[z] = 0
    return count


@inlined
def _best_new_path(
    events: Events, central: Array, steps: int, next_to: Array, path: Array, arcs: Array, best: Array
) -> bool:
    """Of the paths with a node that is not central yet, the first by key of those in most events."""
    indptr, indices = events.links
    most, depth = -1, 0
    path[0], arcs[0] = central[0], indptr[central[0]]
    while depth >= 0:
        if arcs[depth] == indptr[path[depth] + 1]:
            depth -= 1
            continue
        z = indices[arcs[depth]]
        arcs[depth] += 1
        if (depth + 2 == steps and not next_to[z]) or z == central[1] or _among(path, depth + 1, z):
            continue
        path[depth + 1] = z
        if depth + 2 < steps:
            depth += 1
            arcs[depth] = indptr[z]
            continue
        total, new = 0, False
        for place in range(1, steps):
            total += length(events.of_node, path[place])
            new |= not _among(central, len(central), path[place])
        if new and total > most:
            most = total
            for place in range(1, steps):
                best[place] = path[place]
    return most >= 0


@inlined
def _among(nodes: Array, count: int, node: int) -> bool:
    found = False
    for place in range(count):
        found |= nodes[place] == node
    return found


@kernel
def _frequencies(events: Events, central: Array, seen: Array) -> Floats:
    """The share of all events that hold exactly each set of the central nodes."""
    indptr, indices = events.of_node
    for bit, z in enumerate(central):
        for event in indices[indptr[z] : indptr[z + 1]]:
            seen[event] |= 1 << bit
    counts, touched = np.zeros(1 << len(central)), 0
    for z in central:
        for event in indices[indptr[z] : indptr[z + 1]]:
            counts[seen[event]] += 1
            touched += seen[event] != 0
            seen[event] = 0
    counts[0] = events.total - touched
    for state in range(len(counts)):
        counts[state] /= events.total
    return counts


@kernel
def _constraints(observed: Floats) -> Array:
    """The largest sets that lie inside an event and do not hold both ends."""
    inside, found = np.zeros(len(observed), np.uint8), np.empty(len(observed), np.int64)
    count = 0
    for nodes in range(len(observed) - 1, 0, -1):
        inside[nodes], largest, bit = observed[nodes] > 0, nodes & BOTH_ENDS != BOTH_ENDS, 1
        while bit < len(observed):
            if not nodes & bit and inside[nodes | bit]:
                inside[nodes] = True
                largest &= (nodes | bit) & BOTH_ENDS == BOTH_ENDS
            bit <<= 1
        found[count] = nodes
        count += largest and inside[nodes] != 0
    return found[:count]


@kernel
def _chance_of_both(observed: Floats) -> float:
    """Iterative proportional fitting from the uniform distribution."""
    constraints, states = _constraints(observed), len(observed)
    wanted = np.zeros((len(constraints), states))
    for row, nodes in enumerate(constraints):
        for state in range(states):
            wanted[row, state & nodes] += observed[state]
    model, margin = np.full(states, 1 / states), np.zeros(states)
    possible, count = np.arange(states), states
    for _ in range(MOST_SWEEPS):
        error = 0.0
        for row, nodes in enumerate(constraints):
            error = max(error, _rescale(model, possible, count, nodes, wanted[row], margin))
        if error < TOLERANCE:
            break
        kept = 0
        for state in possible[:count]:  # a state that is ruled out stays so
            possible[kept] = state
            kept += model[state] > 0
        count = kept
    chance = 0.0
    for state in range(BOTH_ENDS, states, 4):
        chance += model[state]
    return chance


@inlined
def _rescale(model: Floats, possible: Array, count: int, nodes: int, wanted: Floats, margin: Floats) -> float:
    """Give the model the wanted marginal table on `nodes`, and say how far off it was."""
    error = 0.0
    for i in range(count):
        margin[uint64(possible[i] & nodes)] = 0.0
    for i in range(count):
        margin[uint64(possible[i] & nodes)] += model[uint64(possible[i])]
    for i in range(count):
        cell = uint64(possible[i] & nodes)
        error = max(error, abs(margin[cell] - wanted[cell]))
        model[uint64(possible[i])] *= wanted[cell] / margin[cell] if margin[cell] else 0.0
    return error
