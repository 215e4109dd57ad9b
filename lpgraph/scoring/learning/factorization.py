"""The scorer behind `matrix_factorization`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy import scipy

from lpgraph.core import quantities
from lpgraph.core.arrays import Array, Floats, Ints
from lpgraph.core.errors import InputError
from lpgraph.core.memory import require_memory
from lpgraph.core.progress import progress
from lpgraph.core.topology import Topology
from lpgraph.scoring.learning.examples import LEAST_EXAMPLES, TooFewLinksError, holdouts
from lpgraph.scoring.learning.features import Features, OfMethod
from lpgraph.scoring.learning.properties import encoded
from lpgraph.scoring.scorer import Evidence, Scorer
from lpgraph.scoring.shapes.factors import Factors
from lpgraph.scoring.spec import Spec
lazy from lpgraph.kernels.factorization import SKIPPED, Settings, Weights, fit_epoch

HOLDOUT = 0.2
MOST_NODE_FEATURES = 2000
# Links are drawn with their negatives this many at a time, which bounds memory and the wait for Ctrl-C.
BATCH_LINKS = 20_000


class Training(NamedTuple):
    rank: int
    epochs: int
    negative_ratio: int
    ranking: bool
    learning_rate: float
    l2: float
    seed: int


class Factorization(Scorer):
    """With `methods`, their weights are learned from links that were hidden when they were computed."""

    def __init__(
        self, graph: Topology, training: Training, properties: Sequence[str], methods: Sequence[Spec]
    ) -> None:
        super().__init__(graph)
        if HOLDOUT * graph.link_count < LEAST_EXAMPLES:
            raise TooFewLinksError(
                f"this network of {graph.link_count:,} links is too small to learn from; "
                "use auto, or a method that needs no training"
            )
        fit = _Fit(graph, training, _node_features(graph, properties), len(methods))
        if methods:
            split = next(holdouts(graph, HOLDOUT, 1, training.seed))
            fit.run(*quantities.distinct_links(split.train), Features())
            fit.run(split.sources, split.targets, _pair_features(split.train, methods))
        else:
            fit.run(*quantities.distinct_links(graph), Features())
        latent, mixing, node_mixing, self.pair_weights, biases, bias = fit.weights
        directed, ones = fit.settings.directed, np.ones((graph.size, 1))
        mixed = latent @ mixing if directed else latent * np.diag(mixing)
        left = np.hstack([mixed, fit.nodes @ node_mixing, biases[:, :1], ones, ones * bias])
        right = np.hstack([latent, fit.nodes, ones, biases[:, [int(directed)]], ones])
        self.factors, self.features = Factors(graph, left, right), _pair_features(graph, methods)
        self.rank, self.block_work = training.rank, self.factors.block_work
        self.approximate = self.features.approximate

    def rows(self, sources: Ints) -> Floats:
        if len(self.pair_weights):
            return np.asarray(super().rows(sources))
        return np.asarray(scipy.special.expit(self.factors.rows(sources)))

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        return np.asarray(
            scipy.special.expit(
                self.factors.pairs(sources, targets) + self._by_method(sources, targets).sum(axis=0)
            )
        )

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return self.factors.pair_work(sources, targets) + self.features.work(sources, targets)

    def explain(self, source: int, target: int) -> Evidence:
        terms = self.factors.left[source] * self.factors.right[target]
        by_method = self._by_method(np.array([source], np.int32), np.array([target], np.int32)).ravel()
        shares = {
            "latent features": terms[: self.rank].sum(),
            "source's bias": terms[-3],
            "target's bias": terms[-2],
        }
        shares |= {"node properties": terms[self.rank : -3].sum()} if len(terms) > self.rank + 3 else {}
        shares |= dict(zip(self.features.names, by_method, strict=True))
        return Evidence(list(shares), np.array(list(shares.values())), float(terms.sum() + by_method.sum()))

    def _by_method(self, sources: Ints, targets: Ints) -> Floats:
        return self.pair_weights[:, None] * _tamed(self.features, sources, targets)


class _Fit:
    def __init__(self, graph: Topology, training: Training, nodes: Floats, pair_count: int) -> None:
        self.graph, self.training, self.nodes = graph, training, nodes
        self.random = np.random.default_rng(training.seed)
        self.settings = Settings(
            graph.kind == "directed", training.ranking, training.learning_rate, training.l2
        )
        self.weights = Weights(
            self.random.normal(0, 0.1, (graph.size, training.rank)),
            np.eye(training.rank),
            np.zeros((nodes.shape[1],) * 2),
            np.zeros(pair_count),
            np.zeros((graph.size, 2)),
            np.zeros(1),
        )
        self.squares = Weights(*map(np.zeros_like, self.weights))

    def run(self, sources: Ints, targets: Ints, features: Features) -> None:
        with progress("Factorizing", self.training.epochs * len(sources)) as advance:
            for _ in range(self.training.epochs):
                order = self.random.permutation(len(sources))
                for links in np.array_split(order, len(order) // BATCH_LINKS + 1):
                    self._descend(sources[links], targets[links], features)
                    advance(len(links))

    def _descend(self, sources: Ints, targets: Ints, features: Features) -> None:
        graph, random, shape = self.graph, self.random, (len(sources), 1 + self.training.negative_ratio)
        if graph.kind == "undirected":
            sources, targets = np.where(
                random.random(len(sources)) < 0.5, [sources, targets], [targets, sources]
            )
        starts = random.integers(graph.second_side or graph.size, size=shape, dtype=np.int32)
        ends = random.integers(graph.second_side, graph.size, shape, np.int32)
        starts[:, : shape[1] if self.training.ranking else 1], ends[:, 0] = sources[:, None], targets
        unusable = (starts == ends) | graph.arcs[starts.ravel(), ends.ravel()].reshape(shape)
        unusable[:, 0] = False
        pairs = np.zeros((*shape, len(features.names)))
        if features.names:
            pairs[~unusable] = _tamed(features, starts[~unusable], ends[~unusable]).T
        ends[unusable] = SKIPPED
        fit_epoch(self.weights, self.squares, self.settings, self.nodes, starts, ends, pairs)


def _pair_features(graph: Topology, methods: Sequence[Spec]) -> Features:
    return Features(*(OfMethod(graph, spec) for spec in methods))


def _tamed(features: Features, sources: Ints, targets: Ints) -> Array:
    """Scores have long tails, which gradient descent takes badly."""
    return np.asarray(np.arcsinh(features.of(sources, targets), dtype=float))


def _node_features(graph: Topology, properties: Sequence[str]) -> Floats:
    """Numbers in standard units, and categories, tags and vectors at unit length."""
    parts = [np.empty((graph.size, 0))]
    for name in properties:
        values = encoded(graph, name)
        if isinstance(values, np.ndarray):
            parts.append((values[:, None] - values.mean()) / (values.std() or 1.0))
        elif values.shape[1] > MOST_NODE_FEATURES:
            raise InputError(
                f"{name!r} has over {MOST_NODE_FEATURES:,} distinct values; leave it out of features"
            )
        else:
            require_memory(32.0 * graph.size * values.shape[1], f"the feature {name!r}", "leave it out")
            parts.append(values.toarray())
    return np.hstack(parts)
