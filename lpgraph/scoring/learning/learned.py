"""The scorer of every learned method: a fitted model over features."""

import copy
from collections.abc import Callable, Iterator

import numpy as np
lazy import scipy

from lpgraph.core import quantities
from lpgraph.core.arrays import Array, Floats, Ints, Mask
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.topology import Topology
from lpgraph.scoring import splits
from lpgraph.scoring.learning.examples import Examples
from lpgraph.scoring.learning.features import Features, entries_at
from lpgraph.scoring.scorer import Evidence, Scorer

FOLDS = 10
# The orders in which an explanation switches features on. Each is also taken backwards.
ORDERS = 32


class Model:
    """Both methods take a row per feature and a column per pair."""

    def log_odds(self, columns: Array) -> Floats:
        raise NotImplementedError

    def scores(self, columns: Array) -> Floats:
        return np.asarray(scipy.special.expit(self.log_odds(columns)))


class Learned(Scorer):
    """It reaches all pairs.

    The model has never seen a pair whose link is present, so a link is scored as it was in training: on
    the network without it, and without the rest of its fold.
    """

    def __init__(
        self,
        graph: Topology,
        features_of: Callable[[Topology], Features],
        examples: Examples,
        fit: Callable[[Examples], Model],
    ) -> None:
        super().__init__(graph)
        with one_blas_thread():
            self.model = fit(examples)
        self.features_of, self.features = features_of, features_of(graph)
        self.typical = np.median(examples.columns[:, ~examples.linked], axis=1)
        self.approximate = self.features.approximate

    def rows(self, sources: Ints) -> Floats:
        targets = np.arange(self.graph.second_side, self.graph.size, dtype=np.int32)
        starts, ends = np.repeat(sources, len(targets)), np.tile(targets, len(sources))
        new = np.flatnonzero(starts != ends)
        scores = np.full((len(sources), self.graph.size), -np.inf)
        scores[new // len(targets), ends[new]] = self._as_if_unlinked(starts[new], ends[new])
        return scores

    def pairs(self, sources: Ints, targets: Ints) -> Floats:
        scores = np.empty(len(sources))
        for scorer, rows in self._by_fold(sources, targets):
            scores[rows] = scorer._as_if_unlinked(sources[rows], targets[rows])
        return scores

    def score_pairs(self, sources: Ints, targets: Ints) -> Floats:
        scores = np.empty(len(sources))
        for scorer, rows in self._by_fold(sources, targets):
            scores[rows] = Scorer.score_pairs(scorer, sources[rows], targets[rows])
        return scores

    def explain(self, source: int, target: int) -> Evidence:
        """Sampled Shapley values: what each feature adds to the log-odds of a typical unlinked example."""
        pair = np.array([source], np.int32), np.array([target], np.int32)
        scorer, _ = next(self._by_fold(*pair))
        values, count = scorer.features.of(*pair), len(self.typical)
        turns = np.random.default_rng(0).permuted(np.tile(np.arange(count), (ORDERS, 1)), axis=1)
        turns = np.vstack([turns, count - 1 - turns]).T
        switched_on = (turns[:, :, None] < np.arange(count + 1)).reshape(count, -1)
        log_odds = self.model.log_odds(np.where(switched_on, values, self.typical[:, None])).reshape(
            -1, count + 1
        )
        shares = np.take_along_axis(np.diff(log_odds), turns.T, axis=1).mean(axis=0)
        return Evidence(self.features.names, shares, float(log_odds[0, -1]))

    def pair_work(self, sources: Ints, targets: Ints) -> Floats:
        return self.features.work(sources, targets)

    def work(self, sources: Ints) -> Floats:
        return self.pair_work(sources, sources) + self.graph.size * len(self.typical)

    def _as_if_unlinked(self, sources: Ints, targets: Ints) -> Floats:
        return self.model.scores(self.features.of(sources, targets)) if len(sources) else np.empty(0)

    def _by_fold(self, sources: Ints, targets: Ints) -> Iterator[tuple[Learned, Mask]]:
        """Scorers on networks where some of the pairs are unlinked, each with those pairs."""
        graph = self.graph
        linked = entries_at(graph.arcs, sources, targets) > 0
        if not linked.all():
            yield self, ~linked
        if linked.any():
            starts, ends = quantities.distinct_links(graph)
            numbers = np.searchsorted(
                splits.pair_codes(graph, starts, ends), splits.pair_codes(graph, sources, targets)
            )
            for fold in np.unique(numbers[linked] % FOLDS):
                scorer = copy.copy(self)
                scorer.graph = splits.given(graph, starts[fold::FOLDS], ends[fold::FOLDS]).train
                scorer.features = self.features_of(scorer.graph)
                yield scorer, linked & (numbers % FOLDS == fold)
