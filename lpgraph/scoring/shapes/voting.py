"""The scorer behind `similar_node_voting`."""

import numpy as np
lazy from scipy.sparse import csr_array

from lpgraph.core import quantities
from lpgraph.core.allowed import Allowed
from lpgraph.core.arrays import Csr, Floats, Ints, unsigned
from lpgraph.core.topology import Topology, memoised
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.scorer import Evidence, Scorer
lazy from lpgraph.kernels import voting
lazy from lpgraph.kernels.counting import sum_over_rows
lazy from lpgraph.kernels.popular import Ranked
lazy from lpgraph.kernels.voting import VOTES, Election

# While a sum for every node fits in the processor's cache, adding all votes is as quick as ruling some out.
CACHED_NODES = 100_000
MANY_VOTERS = 64


class Voting(Scorer):
    """`mix` weighs the three sets of similar nodes: followees, their followees, and their followers."""

    def __init__(
        self,
        graph: Topology,
        vote: str,
        mix: tuple[float, float, float],
        max_followers: int | None,
        seed: int,
        weighted: bool,
    ) -> None:
        super().__init__(graph)
        weighted = weighted and graph.weighted
        follows, sampled = Csr.of(graph.arcs), _sampled_followers(graph, max_followers, seed)
        hub_count = int((np.diff(sampled.indptr) < quantities.row_sizes(quantities.incoming(graph))).sum())
        by_sets = np.array([sum(mix[bit] for bit in range(3) if sets >> bit & 1) for sets in range(8)], float)
        self.election = Election(
            follows=follows,
            weights=quantities.adjacency(graph, True, True).data if weighted else np.empty(0),
            ranked=_ranked(graph, weighted),
            sampled=sampled,
            hub_count=hub_count,
            vote=VOTES.index(vote),
            mix=by_sets,
            target_count=quantities.target_count(graph),
            many_voters=MANY_VOTERS if graph.size > CACHED_NODES else graph.size + 1,
        )
        self.block_work = max(self.block_work, 8 * graph.size)  # each block clears arrays over all nodes
        if hub_count:
            self.approximate = f"a node's followers were sampled where it has more than {max_followers:,}"
        degrees = np.diff(follows.indptr).astype(float)
        by_followee = degrees + sum_over_rows(follows, degrees) + sum_over_rows(sampled, degrees)
        self.most_votes = sum_over_rows(follows, by_followee)

    def work(self, sources: Ints) -> Floats:
        return 8 + np.minimum(self.most_votes[sources], self.graph.size)

    def top_work(self, sources: Ints) -> Floats:
        return 1 + np.asarray(np.minimum(self.most_votes[sources], self.graph.arcs.nnz), np.float64) / 32

    def top(self, sources: Ints, k: int, allowed: Allowed) -> Lists:
        return Lists.from_kernel(sources, voting.top(self.election, unsigned(sources), allowed, k))

    def rows(self, sources: Ints) -> csr_array:
        parts = voting.rows(self.election, unsigned(sources), int(self.work(sources).sum()))
        return csr_array(parts, shape=(len(sources), self.graph.size))

    def explain(self, source: int, target: int) -> Evidence:
        voters = voting.new_voters(self.election)
        count = voting.find_voters(self.election, np.uint32(source), voters)  # type: ignore[arg-type]
        nodes = voters.nodes[:count].view(np.int32)
        arcs = quantities.adjacency(self.graph, True, len(self.election.weights) > 0)
        cast = voters.votes[:count] * arcs[nodes][:, [target]].toarray().ravel()
        return Evidence(nodes[cast > 0].tolist(), cast[cast > 0])


def sample_offset(seed: int) -> float:
    """Where the systematic sample starts. Cypher has no seeded random numbers, so both engines use this."""
    return 0.6180339887 * (seed + 1) % 1


@memoised
def _sampled_followers(graph: Topology, most: int | None, seed: int) -> Csr:
    """At most `most` followers of each node, evenly spaced in key order."""
    followers = quantities.incoming(graph)
    sizes = quantities.row_sizes(followers)
    if most is None or sizes.max(initial=0) <= most:
        return Csr.of(followers)
    kept = np.repeat(sizes <= most, sizes)
    for hub in np.flatnonzero(sizes > most):
        places = np.floor((np.arange(most) + sample_offset(seed)) * sizes[hub] / most).astype(np.int64)
        kept[followers.indptr[hub] + places] = True
    return Csr(unsigned(np.append(0, np.cumsum(sizes.clip(max=most)))), unsigned(followers.indices[kept]))


@memoised
def _ranked(graph: Topology, weighted: bool) -> Ranked:
    incoming = quantities.adjacency(graph, True, True).T.tocsr() if weighted else quantities.incoming(graph)
    followers = quantities.row_sizes(incoming)
    nodes = np.argsort(-followers)
    ranks = np.empty(graph.size, np.uint32)
    ranks[nodes] = np.arange(graph.size)
    links = incoming[nodes].T.tocsr()
    weights = links.data if weighted else np.empty(0)
    above = graph.size - np.cumsum(np.bincount(followers, minlength=1))
    heaviest = float(weights.max()) if len(weights) else 1.0
    return Ranked(Csr.of(links), weights, heaviest, unsigned(nodes), ranks, above)
