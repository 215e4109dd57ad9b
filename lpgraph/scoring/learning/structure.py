"""The features of `auto`: paths, distance, low-rank scores and node statistics, by fused kernels."""

from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array, diags_array

from lpgraph.core import quantities
from lpgraph.core.arrays import Array, Csr, Floats, Ints, unsigned
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.quantities import inverse, row_numbers
from lpgraph.core.topology import Topology
from lpgraph.scoring.learning.features import Features, OfNodes, Part, entries_at
from lpgraph.scoring.learning.recency import ages, recent_arcs
from lpgraph.scoring.prepare import prepare
from lpgraph.scoring.spec import Spec
lazy from lpgraph.kernels.pair_features import CHANNELS, Steps, leading_products, path_sums, shortest_paths

# The places of the two- and three-step paths by degree, which predict well on almost any network.
TRUSTED = (2, 10)
RANKS = (4, 16, 48)
# Distances need a search from each source, so they are left out if nodes times arcs exceed this.
MOST_SEARCH_STEPS = 2**28


def structure(graph: Topology, like: Topology) -> Features:
    """`like` decides which features there are, so that a holdout gets the same ones as the whole."""
    weights = _weights(graph, like)
    parts: list[Part] = [Paths(graph, _plain_channels(graph), overlaps=True)]
    if graph.kind == "directed":
        parts += [Paths(graph, _directed_channels(graph)), Reverse({"link": graph.arcs, **weights})]
    if weights:
        parts.append(Paths(graph, _weighted_channels(graph, weights)))
    if like.size * like.arcs.nnz <= MOST_SEARCH_STEPS:
        parts.append(Distance(graph))
    return Features(
        *parts, LowRank(graph, 0.0), LowRank(graph, 0.5), OfNodes(graph, _statistics(graph, weights))
    )


class Channel(NamedTuple):
    """A way to weigh the paths x - z - y and x - z - q - y."""

    name: str
    inner: Floats
    """A factor for each inner node."""
    steps: Sequence[Array | float] = (1.0, 1.0, 1.0)
    """A factor for each arc of the undirected view: as x - z, as the arc that leaves z, and as y - q."""


class Paths(Part):
    """Sums over the paths of two and of three steps. With `overlaps`, also as shares of the ends' degrees."""

    def __init__(self, graph: Topology, channels: Sequence[Channel], overlaps: bool = False) -> None:
        links = quantities.neighbours(graph)
        factors = np.zeros((3, links.nnz, CHANNELS), np.float32)
        for number, (_, inner, (first, second, third)) in enumerate(channels):
            at_ends = inner[links.indices]
            factors[:, :, number] = first * at_ends, np.broadcast_to(second, links.nnz), third * at_ends
        self.links, self.steps = Csr.of(links), Steps(*factors)
        self.degrees, self.spread = quantities.degrees(graph), quantities.two_step_paths(graph)
        self.names = [f"{steps}-step paths{channel.name}" for steps in (2, 3) for channel in channels]
        self.names += ["jaccard", "hub_promoted", "hub_depressed", "3-step density"] * overlaps

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        path_sums(self.links, self.steps, unsigned(sources), unsigned(targets), out)
        if len(out) > 2 * CHANNELS:
            kx, ky, c = self.degrees[sources].clip(1), self.degrees[targets].clip(1), out[0]
            out[-4:-1] = c / (kx + ky - c), c / np.minimum(kx, ky), c / np.maximum(kx, ky)
            out[-1] = out[CHANNELS] / (kx * ky)

    def work(self, sources: Ints, targets: Ints) -> Floats:
        return _once_per_source(sources, self.spread[sources])


def _plain_channels(graph: Topology) -> list[Channel]:
    links, k = quantities.neighbours(graph), quantities.degrees(graph)
    starts, ends = row_numbers(links), links.indices
    shared = prepare(Spec("common_neighbors"), graph).pairs(starts, ends) if graph.kind != "two_sided" else 0
    close = (shared + 1) / np.sqrt(k[starts] * k[ends])
    loose = np.broadcast_to(1 / (shared + 1), links.nnz)
    nested = ((shared + 1) / np.minimum(k[starts], k[ends])) ** 2
    ones, clustering = np.ones(graph.size), quantities.clustering(graph)
    return [
        Channel("", ones),
        Channel(" by root degree", inverse(np.sqrt(k))),
        Channel(" by degree", inverse(k)),
        Channel(" by clustering", clustering**2),
        Channel(" on close links", ones, [close] * 3),
        Channel(" on close links, by degree", _per_strength(graph, close), [close] * 3),
        Channel(" on loose links", _per_strength(graph, loose), [loose] * 3),
        Channel(" on nested links", inverse(np.sqrt(k)), [nested] * 3),
    ]


def _directed_channels(graph: Topology) -> list[Channel]:
    """Each step goes along an arc or against one. The third is stated from the target's end."""
    along, against = _on_links(graph, graph.arcs), _on_links(graph, quantities.incoming(graph))
    k, ways = quantities.degrees(graph), {">": (along, against), "<": (against, along)}
    return [
        Channel(f" {a}{b}{c}", inverse(k ** (0.5 if c == ">" else 1.0)), (ways[a][0], ways[b][0], ways[c][1]))
        for a, b, c in product("><", repeat=3)
    ]


def _weighted_channels(graph: Topology, weights: Mapping[str, csr_array]) -> list[Channel]:
    """Eight channels, shared out among the kinds of weight."""
    channels = []
    for power, name in islice(product((1, 0.5, 0.25, 2), weights), 4):
        step = _on_links(graph, weights[name] + weights[name].T.tocsr()) ** power
        label = name if power == 1 else f"{name} ^ {power}"
        channels += [
            Channel(f" by {label}", inverse(np.sqrt(quantities.degrees(graph))), [step] * 3),
            Channel(f" by share of {label}", _per_strength(graph, step), [step] * 3),
        ]
    return channels


def _per_strength(graph: Topology, factors: Floats) -> Floats:
    """1 / the sum of the factors of each node's links."""
    starts = row_numbers(quantities.neighbours(graph))
    return inverse(np.bincount(starts, factors, graph.size).astype(float))


def _once_per_source(sources: Ints, steps: Floats | int) -> Floats:
    """The work of steps that store nothing, charged to each source's first pair."""
    return np.where(np.diff(sources, prepend=-1) != 0, steps / 32, 0.0)


def _on_links(graph: Topology, matrix: csr_array) -> Floats:
    """A matrix's entries at the arcs of the undirected view."""
    links = quantities.neighbours(graph)
    return entries_at(matrix, row_numbers(links), links.indices)


def _weights(graph: Topology, like: Topology) -> dict[str, csr_array]:
    """The arcs by each kind of weight that there is. Weights count by rank, whatever their unit."""
    weights = dict(recent_arcs(graph))
    if like.weighted and not like.weight_fault:
        arcs = quantities.adjacency(graph, True, True)
        ranks = np.searchsorted(np.sort(arcs.data), arcs.data) / arcs.nnz
        weights["weight"] = csr_array((1 / (1.01 - ranks), arcs.indices, arcs.indptr), shape=arcs.shape)
    return weights


def _statistics(graph: Topology, weights: Mapping[str, csr_array]) -> dict[str, Array]:
    k, links, component = quantities.degrees(graph), quantities.adjacency(graph), quantities.components(graph)
    statistics = {
        "degree": k,
        "clustering": quantities.clustering(graph),
        "neighbours' mean degree": quantities.two_step_paths(graph) * inverse(k),
        "neighbours' dependence": links @ inverse(k) * inverse(k),
        "component's share of nodes": np.bincount(component)[component] / graph.size,
    }
    if graph.kind == "directed":
        out, into = quantities.degrees(graph, True), quantities.in_degrees(graph)
        mutual = out + into - k
        statistics |= {"out-degree": out, "in-degree": into}
        statistics |= {
            "share followed back": (mutual + 0.5) / (out + 1),
            "share following back": (mutual + 0.5) / (into + 1),
        }
    for name, arcs in weights.items():
        statistics[f"{name} strength"] = arcs.sum(axis=1)
        if graph.kind != "undirected":
            statistics[f"{name} in-strength"] = arcs.sum(axis=0)
    if (age := ages(graph)) is not None and graph.links is not None:
        newest, oldest = np.ones(graph.size), np.zeros(graph.size)
        for ends in (graph.links.sources, graph.links.targets):
            np.minimum.at(newest, ends, age)
            np.maximum.at(oldest, ends, age)
        statistics |= {"newest link's age": newest, "oldest link's age": oldest}
    return statistics


class Reverse(Part):
    """The arc from the target back to the source."""

    def __init__(self, matrices: Mapping[str, csr_array]) -> None:
        self.names, self.matrices = [f"reverse {name}" for name in matrices], list(matrices.values())

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        for row, matrix in zip(out, self.matrices, strict=True):
            row[:] = entries_at(matrix, targets, sources)


class Distance(Part):
    def __init__(self, graph: Topology) -> None:
        self.names = ["closeness", "shortest paths by degree"]
        self.links = Csr.of(quantities.neighbours(graph))

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        shortest_paths(self.links, unsigned(sources), unsigned(targets), out)

    def work(self, sources: Ints, targets: Ints) -> Floats:
        return _once_per_source(sources, len(self.links.indices))


class LowRank(Part):
    """Entries of the matrix of arcs, divided by the ends' degrees to a `power`, at several low ranks."""

    @one_blas_thread()
    def __init__(self, graph: Topology, power: float) -> None:
        out, into = quantities.degrees(graph, True), quantities.in_degrees(graph)
        damping = graph.arcs.nnz / graph.size
        left, right = (diags_array((k + damping) ** -power) for k in (out, into))
        matrix = (left @ quantities.adjacency(graph, True) @ right).astype(np.float32).tocsr()
        basis = np.random.default_rng(0).standard_normal((graph.size, min(RANKS[-1], graph.size)), np.float32)
        for _ in range(3):
            basis = _orthonormal(matrix @ (matrix.T @ basis))
        if graph.kind == "undirected":
            values, turn = np.linalg.eigh(basis.T @ (matrix @ basis))
            order = np.argsort(-abs(values), kind="stable")
            vectors = basis @ turn[:, order] * np.sqrt(abs(values[order]))
            self.left, self.right = vectors, vectors * np.sign(values[order])
        else:
            projected = matrix.T @ basis
            turn = np.linalg.eigh(projected.T @ projected)[1][:, ::-1].copy()
            self.left, self.right = basis @ turn, projected @ turn
        self.cuts = np.minimum(RANKS, graph.size)
        self.lengths = [inverse(np.linalg.norm(side, axis=1)) for side in (self.left, self.right)]
        label = "normalised low rank" if power else "low rank"
        self.names = [*(f"{label} {rank}" for rank in RANKS), f"{label} cosine"]

    def fill(self, sources: Ints, targets: Ints, out: Array) -> None:
        leading_products(self.left, self.right, self.cuts, unsigned(sources), unsigned(targets), out)
        out[-1] = out[-2] * (self.lengths[0][sources] * self.lengths[1][targets])


def _orthonormal(vectors: Array) -> Array:
    """Through the small Gram matrix, which is several times faster than QR. Lost directions become 0."""
    precise = vectors.astype(np.float64)
    values, turn = np.linalg.eigh(precise.T @ precise)
    scales = np.sqrt(inverse(values * (values > 1e-10 * values[-1])))
    return np.asarray(vectors @ (turn * scales).astype(np.float32))
