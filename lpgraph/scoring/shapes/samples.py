"""Scores that are a mean over the states of Markov chains: dendrograms, or partitions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
lazy import networkx as nx
lazy from scipy.sparse import csr_array
lazy from scipy.special import gammaln

from lpgraph.core import quantities
from lpgraph.core.arrays import Array, Csr, Floats, Ints, unsigned
from lpgraph.core.progress import progress
from lpgraph.core.topology import Topology, memoised
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.shapes.parallel import each
lazy from lpgraph.kernels import dendrograms, partitions
lazy from lpgraph.kernels.dendrograms import NONE, Dendrogram
lazy from lpgraph.kernels.partitions import Partition

# Chains run about this many proposals between two looks at Ctrl-C.
ROUND_STEPS = 200_000
# Far more groups than the model's prior ever keeps.
MOST_GROUPS = 1000
LONGEST_TABLE = 2**22

State = tuple[Array, ...]


class Chain(Protocol):
    def advance(self, steps: int) -> None: ...

    def state(self) -> State: ...

    @staticmethod
    def total(states: Sequence[State], sources: Array, size: int) -> Floats:
        """The sum of the states' rows."""


class Schedule(NamedTuple):
    samples: int
    burn_in: int
    chains: int
    seed: int

    def steps(self, graph: Topology) -> int:
        return graph.size * (self.samples + self.burn_in * self.chains)


class Samples(Scorer):
    """The chains run side by side, each with a generator of its own, so threads change no result."""

    wanted_blocks = 1

    def __init__(
        self, graph: Topology, start: Callable[[Topology, np.random.Generator], Chain], schedule: Schedule
    ) -> None:
        super().__init__(graph)
        samples, burn_in, count, seed = schedule
        chains = [start(graph, random) for random in np.random.default_rng(seed).spawn(min(count, samples))]
        self.total, self.states = chains[0].total, list[State]()
        self.approximate = f"scores are means over {samples:,} sampled states"
        self.block_work = 64 * graph.size
        wanted = [burn_in + len(share) for share in np.array_split(np.arange(samples), len(chains))]
        per_round = 1 + ROUND_STEPS // graph.size

        def sweep(first: int, number: int) -> list[State]:
            states = []
            for done in range(first, min(first + per_round, wanted[number])):
                chains[number].advance(graph.size)
                states += [chains[number].state()] if done >= burn_in else []
            return states

        with progress("Sampling", wanted[0]) as advance:
            for first in range(0, wanted[0], per_round):
                for states in each(partial(sweep, first), len(chains)):
                    self.states += states
                advance(per_round)

    def rows(self, sources: Ints) -> Floats:
        return self.total(self.states, unsigned(sources), self.graph.size) / len(self.states)


class Dendrograms:
    def __init__(self, graph: Topology, random: np.random.Generator) -> None:
        ends, nodes = np.column_stack(quantities.undirected_links(graph)).astype(np.int64), 2 * graph.size - 1
        self.random = random
        self.tree = Dendrogram(
            ends,
            children=np.full((nodes, 2), NONE),
            parent=np.full(nodes, NONE),
            sizes=np.ones(nodes, np.int64),
            members=np.zeros((nodes, graph.size // 8 + 1), np.uint8),
            first_link=np.full(nodes, NONE),
            next_link=np.full(len(ends), NONE),
            link_counts=np.zeros(nodes, np.int64),
        )
        dendrograms.join(self.tree, random)

    def advance(self, steps: int) -> None:
        dendrograms.advance(self.tree, steps, self.random)

    def state(self) -> State:
        return dendrograms.flatten(self.tree)

    @staticmethod
    def total(states: Sequence[State], sources: Array, size: int) -> Floats:
        rows = np.zeros((len(sources), size))
        for places, sizes, densities in states:
            dendrograms.add_rows(places, sizes, densities, sources, rows)
        return rows


class Partitions:
    def __init__(self, graph: Topology, random: np.random.Generator) -> None:
        links, slots = quantities.neighbours(graph), min(graph.size, MOST_GROUPS)
        group = _communities(links, random)
        between = np.zeros((slots, slots), np.int64)
        np.add.at(between, (group[quantities.row_numbers(links)], group[links.indices]), 1)
        between[np.diag_indices(slots)] //= 2
        self.random = random
        self.partition = Partition(
            Csr.of(links), group, np.bincount(group, minlength=slots), between, _log_factorials(graph)
        )

    def advance(self, steps: int) -> None:
        partitions.advance(self.partition, steps, self.random)

    def state(self) -> State:
        _, group, sizes, between, _ = self.partition
        used = group.max() + 1
        pairs = np.outer(sizes[:used], sizes[:used])
        np.fill_diagonal(pairs, sizes[:used] * (sizes[:used] - 1) // 2)
        return group.copy(), ((between[:used, :used] + 1) / (pairs + 2)).astype(np.float32)

    @staticmethod
    def total(states: Sequence[State], sources: Array, size: int) -> Floats:
        columns = np.zeros((size, len(sources)))
        for group, chances in states:
            partitions.add_columns(group, chances, sources, columns)
        return np.ascontiguousarray(columns.T)


@memoised
def _log_factorials(graph: Topology) -> Floats:
    return np.asarray(gammaln(np.arange(min(graph.size**2 + 2, LONGEST_TABLE)) + 1.0))


def _communities(links: csr_array, random: np.random.Generator) -> Array:
    """Louvain's communities, the largest first. The many small ones of a fragmented graph share a group."""
    found = nx.community.louvain_communities(
        nx.from_scipy_sparse_array(links.astype(int)), seed=int(random.integers(2**31))
    )
    group, most = np.empty(links.shape[0], np.uint16), min(int(links.shape[0] ** 0.5), MOST_GROUPS // 2)
    for number, members in enumerate(sorted(found, key=len, reverse=True)):
        group[list(members)] = min(number, most)
    return group
