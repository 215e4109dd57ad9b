"""Yu and Wang's voting: the nodes that are similar to a user vote for whom they follow."""

from typing import NamedTuple

import numpy as np

from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Array, Csr, Floats
from lpgraph.kernels import inlined, int64, kernel, uint64
from lpgraph.kernels.accumulator import (
    add_row,
    append_row,
    keep_best_sums,
    new_accumulator,
    new_sieve,
    spread_rows,
)
from lpgraph.kernels.batches import BATCH, STEP, length, places, prefetch, prefetch_rows, span, take
from lpgraph.kernels.popular import Ranked, keep_best_popular
from lpgraph.kernels.selection import Best, new_best

VOTES = ("uniform", "inverse_degree", "pearson", "cosine")
UNIFORM, INVERSE_DEGREE, PEARSON, COSINE = range(4)
# A node's role: the sets that hold it, and above those bits how many of the user's followees it follows too.
IN_S1, IN_S2, IN_S3, SETS, IS_USER, SHARED = 1, 2, 4, 7, 8, 16


class Election(NamedTuple):
    follows: Csr
    weights: Floats
    """A weight per arc of `follows`, or empty."""
    ranked: Ranked
    sampled: Csr
    """The followers that S3 draws on."""
    hub_count: int
    """So many nodes, the first by rank, have more followers than are sampled."""
    vote: int
    mix: Floats
    """The weight of a voter, by the bits of the sets that hold it."""
    target_count: int
    many_voters: int
    """From so many on, it pays to rule out the rarely followed targets."""


class Voters(NamedTuple):
    nodes: Array
    votes: Floats
    roles: Array
    """One for each node. Zero between sources, like `own_hubs`."""
    own_hubs: Array
    """By rank, 1 for the hubs that the user follows."""


@kernel
def new_voters(election: Election) -> Voters:
    size = len(election.follows.indptr) - 1
    return Voters(
        np.empty(size + BATCH, np.uint32),
        np.empty(size),
        np.zeros(size, np.uint32),
        np.zeros(election.hub_count, np.uint8),
    )


@kernel
def find_voters(election: Election, u: int, voters: Voters) -> int:
    """List the similar nodes of u whose weighted vote is positive, and say how many there are."""
    follows, ranks = election.follows, election.ranked.ranks
    followees = follows.indices[follows.indptr[u] : follows.indptr[u + 1]]
    voters.roles[u] = IS_USER  # so that u is never listed
    count, hubs = _enrol(follows, u, IN_S1, 0, voters, 0), 0
    for z in followees:
        is_hub = ranks[z] < election.hub_count
        count = _enrol(follows, z, IN_S2, 0, voters, count)
        count = _enrol(election.sampled, z, IN_S3, 0 if is_hub else SHARED, voters, count)
        if is_hub and election.vote >= PEARSON:
            voters.own_hubs[ranks[z]], hubs = 1, max(hubs, ranks[z] + 1)
    kept = _weigh(election, len(followees), hubs, voters, voters.nodes[:count])
    voters.roles[u] = 0
    voters.own_hubs[:hubs] = 0
    return kept


@inlined
def _enrol(links: Csr, row: int, bit: int, shared: int, voters: Voters, count: int) -> int:
    arc, end = span(links, row)
    filled = uint64(count)
    while arc < end:
        prefetch(voters.roles, links.indices[min(arc + uint64(2) * STEP, end - uint64(1))])
        nodes = take(links.indices, places(arc, end))
        before = take(voters.roles, nodes)
        for i in range(BATCH):
            voters.roles[nodes[i]], voters.nodes[filled] = (before[i] | bit) + shared, nodes[i]
            filled += uint64((before[i] == 0) & (arc + uint64(i) < end))
        arc += STEP
    return int64(filled)


@inlined
def _weigh(election: Election, own: int, hubs: int, voters: Voters, listed: Array) -> int:
    """Keep the listed nodes that have a vote. The user's hubs all rank before `hubs`."""
    links, vote, n = election.ranked.links, election.vote, float(election.target_count)
    for i in range(uint64(len(listed))):
        prefetch_rows(links, listed, uint64(i))
        prefetch(voters.roles, listed[min(uint64(i) + uint64(12), uint64(len(listed) - 1))])
        v = listed[i]
        role, degree = voters.roles[v], float(length(links, v))
        shared = role // SHARED + (_shared_hubs(links, v, voters.own_hubs, hubs) if hubs else 0)
        if vote == COSINE:
            value = shared / np.sqrt(own * degree)
        elif vote == PEARSON:
            spread = own * (n - own) * degree * (n - degree)
            value = (n * shared - own * degree) / np.sqrt(spread) if spread > 0 else 0.0
        else:
            value = 1.0 if vote == UNIFORM else 1 / degree
        voters.votes[i], voters.roles[v] = value * election.mix[role & SETS] if degree else 0.0, 0
    kept = uint64(0)
    for i in range(uint64(len(listed))):  # apart, so that no load above waits for a vote
        voters.nodes[kept], voters.votes[kept] = listed[i], voters.votes[i]
        kept += uint64(voters.votes[i] > 0)
    return int64(kept)


@inlined
def _shared_hubs(ranked: Csr, v: int, own_hubs: Array, hubs: int) -> int:
    """A sample leaves out some followers of a hub, so these are counted from the voter's side."""
    shared = 0
    for arc in range(*span(ranked, v)):
        if ranked.indices[arc] >= hubs:
            break
        shared += own_hubs[ranked.indices[arc]]
    return shared


@kernel
def top(election: Election, sources: Array, allowed: Allowed, k: int) -> Best:
    follows, size = election.follows, len(election.follows.indptr) - 1
    best, voters = new_best(len(sources), k), new_voters(election)
    accumulator, sieve = new_accumulator(size), new_sieve(size)
    scratch = np.zeros(size), accumulator.touched, sieve.scores
    filled = 0
    for row, u in enumerate(sources):
        count, kept = find_voters(election, u, voters), -1
        nodes, votes = voters.nodes[:count], voters.votes[:count]
        if count >= election.many_voters:
            kept = keep_best_popular(election.ranked, nodes, votes, u, allowed, k, best, filled, scratch)
        if kept < 0:
            spread_rows(accumulator, follows, nodes, votes, election.weights)
            kept = keep_best_sums(accumulator, sieve, follows, nodes, u, allowed, k, best, filled)
        best[0][row] = kept
        filled += kept
    return best


@kernel
def rows(election: Election, sources: Array, most: int) -> tuple[Floats, Array, Array]:
    """The parts of a CSR matrix, which has at `most` this many entries."""
    follows, size = election.follows, len(election.follows.indptr) - 1
    voters, accumulator = new_voters(election), new_accumulator(size)
    scores, targets, starts = np.empty(most), np.empty(most, np.int32), np.zeros(len(sources) + 1, np.int32)
    for row, u in enumerate(sources):
        count = int64(0)
        for i in range(find_voters(election, u, voters)):
            count = add_row(accumulator, count, follows, voters.nodes[i], voters.votes[i], election.weights)
        append_row(accumulator, count, row, (scores, targets, starts))
    return scores[: starts[-1]], targets[: starts[-1]], starts
