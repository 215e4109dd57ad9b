"""Yu and Wang's voting: the nodes that are similar to a user vote for whom they follow."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel
from lpgraph.kernels.accumulator import (
    add_row,
    append_row,
    keep_best_sums,
    new_accumulator,
    new_sieve,
    spread_rows,
)
from lpgraph.kernels.selection import Best, new_best

VOTES = ("uniform", "inverse_degree", "pearson", "cosine")
UNIFORM, INVERSE_DEGREE, PEARSON, COSINE = range(4)
IN_S1, IN_S2, IN_S3 = 1, 2, 4
# From this many followers per sampled one, an overlap is cheaper to count from the voter's side.
RECOUNT_RATIO = 16


class Election(NamedTuple):
    follows: Csr
    weights: Floats
    """A weight per arc of `follows`, or empty."""
    followers: Csr
    sampled: Csr
    """The followers that S3 draws on."""
    vote: int
    mix: Floats
    """The weight of a voter, by the bits of the sets that hold it."""
    target_count: int


class Voters(NamedTuple):
    nodes: Array
    votes: Floats
    sets: Array
    """For each node, the bits of the sets that hold it. Zero between sources, like `overlap`."""
    overlap: Array


@kernel
def new_voters(size: int) -> Voters:
    return Voters(
        np.empty(size + 1, np.uint32), np.empty(size), np.zeros(size, np.uint8), np.zeros(size, np.int32)
    )


@kernel
def find_voters(election: Election, u: int, voters: Voters) -> int:
    """List the similar nodes of u whose weighted vote is positive, and say how many there are."""
    follows, _, _, sampled, vote, mix, n = election
    nodes, votes, sets, overlap = voters
    followees = follows.indices[follows.indptr[u] : follows.indptr[u + 1]]
    sets[u] = 8  # so that u is never listed
    count = _enrol(follows, u, IN_S1, voters, 0)
    for v in followees:
        count = _enrol(sampled, v, IN_S3, voters, _enrol(follows, v, IN_S2, voters, count))
    if vote >= PEARSON:
        _count_overlaps(election, followees, voters, count)
    kept, own = 0, float(len(followees))
    for i in range(count):
        v = nodes[i]
        degree, shared = float(follows.indptr[v + 1] - follows.indptr[v]), overlap[v]
        if vote == COSINE:
            value = shared / np.sqrt(own * degree)
        elif vote == PEARSON:
            spread = own * (n - own) * degree * (n - degree)
            value = (n * shared - own * degree) / np.sqrt(spread) if spread > 0 else 0.0
        else:
            value = 1.0 if vote == UNIFORM else 1 / degree
        nodes[kept], votes[kept] = v, value * mix[sets[v]]
        kept += (degree > 0) & (votes[kept] > 0)
        sets[v] = overlap[v] = 0
    sets[u] = overlap[u] = 0
    return kept


@inlined
def _enrol(links: Csr, row: int, bit: int, voters: Voters, count: int) -> int:
    nodes, _, sets, _ = voters
    for v in links.indices[links.indptr[row] : links.indptr[row + 1]]:
        nodes[count] = v
        count += sets[v] == 0
        sets[v] |= bit
    return count


@inlined
def _count_overlaps(election: Election, followees: Array, voters: Voters, count: int) -> None:
    """How many of the user's followees each listed node follows too, in the full graph."""
    follows, followers = election.follows, election.followers
    nodes, _, sets, overlap = voters
    all_followers = 0
    for z in followees:
        all_followers += int64(followers.indptr[z + 1] - followers.indptr[z])
    if all_followers <= RECOUNT_RATIO * count:
        for z in followees:
            for v in followers.indices[followers.indptr[z] : followers.indptr[z + 1]]:
                overlap[v] += sets[v] != 0
    else:
        for v in nodes[:count]:
            shared = 0
            for z in follows.indices[follows.indptr[v] : follows.indptr[v + 1]]:
                shared += sets[z] & IN_S1
            overlap[v] = shared


@kernel
def top(election: Election, sources: Array, allowed: Allowed, k: int) -> Best:
    follows, size = election.follows, len(election.follows.indptr) - 1
    best, voters = new_best(len(sources), k), new_voters(size)
    accumulator, sieve = new_accumulator(size), new_sieve(size)
    filled = 0
    for row, u in enumerate(sources):
        nodes = voters.nodes[: find_voters(election, u, voters)]
        spread_rows(accumulator, follows, nodes, voters.votes, election.weights)
        best[0][row] = keep_best_sums(accumulator, sieve, follows, nodes, u, allowed, k, best, filled)
        filled += best[0][row]
    return best


@kernel
def rows(election: Election, sources: Array, most: int) -> tuple[Floats, Array, Array]:
    """The parts of a CSR matrix, which has at `most` this many entries."""
    follows, size = election.follows, len(election.follows.indptr) - 1
    voters, accumulator = new_voters(size), new_accumulator(size)
    scores, targets, starts = np.empty(most), np.empty(most, np.int32), np.zeros(len(sources) + 1, np.int32)
    for row, u in enumerate(sources):
        count = int64(0)
        for i in range(find_voters(election, u, voters)):
            count = add_row(accumulator, count, follows, voters.nodes[i], voters.votes[i], election.weights)
        append_row(accumulator, count, row, (scores, targets, starts))
    return scores[: starts[-1]], targets[: starts[-1]], starts
