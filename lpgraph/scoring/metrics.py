"""How well scores find hidden links: in one ranking of all pairs, and in each source's own list.

Ties count at their expected value, as if they were broken at random.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from lpgraph.core.arrays import Floats, Ints, comparable
lazy from lpgraph.kernels.ranks import expected_lists

PairMetric = Literal["auc", "precision", "average_precision"]
ListMetric = Literal[
    "precision_at_k", "recall_at_k", "map_at_k", "ndcg_at_k", "mrr", "ap_at_k_hits", "ap_over_k"
]
Metric = Literal[PairMetric, ListMetric]
PAIR_METRICS: tuple[str, ...] = get_args(PairMetric)
LIST_METRICS: tuple[str, ...] = get_args(ListMetric)


def as_ranks(scores: Floats) -> Floats:
    """`comparable` scores, where minus infinity stays as it is."""
    finite = scores > -np.inf
    return np.where(finite, comparable(np.where(finite, scores, 0.0)), -np.inf)


def count_in_bins(levels: Floats, ranks: Floats, weights: Floats | Ints | None = None) -> Floats:
    """Counts in the bins of `kernels.ranks`: just below each level, at it, and above the last."""
    bins = np.searchsorted(levels, ranks, "left") + np.searchsorted(levels, ranks, "right")
    return np.bincount(bins, weights, 2 * len(levels) + 1).astype(float)


@dataclass(frozen=True, eq=False)
class Ranking:
    """All pairs in groups, the best first. A group that holds a hidden link is a tie."""

    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, hidden: Floats, others: Floats, weights: Floats | Ints | None = None) -> Ranking:
        """From the ranks of hidden links, and those of other pairs with how many each stands for."""
        levels = np.unique(hidden)
        return cls(count_in_bins(levels, hidden)[::-1], count_in_bins(levels, others, weights)[::-1])

    def metrics(self) -> dict[str, float]:
        found, false = self._so_far()
        below = false[-1] - false[1:] + self.negatives / 2
        precisions = found[1:] / np.maximum(found[1:] + false[1:], 1)
        return {
            "auc": float((self.positives * below).sum() / (found[-1] * false[-1])),
            "precision": float(np.interp(found[-1], found + false, found) / found[-1]),
            "average_precision": float((self.positives * precisions).sum() / found[-1]),
        }

    def roc(self, false_rates: Floats) -> Floats:
        """The share of hidden links that is found at each share of the other pairs."""
        found, false = self._so_far()
        return np.asarray(np.interp(false_rates * false[-1], false, found / found[-1]))

    def precisions(self, recalls: Floats) -> Floats:
        """The precision when each share of the hidden links, above 0, has just been found."""
        found, false = self._so_far()
        wanted = recalls * found[-1]
        group = np.searchsorted(found, wanted) - 1
        passed = false[group] + self.negatives[group] * (wanted - found[group]) / self.positives[group]
        return np.asarray(wanted / (wanted + passed))

    def _so_far(self) -> tuple[Floats, Floats]:
        return np.append(0, np.cumsum(self.positives)), np.append(0, np.cumsum(self.negatives))


@dataclass(frozen=True, eq=False)
class Places:
    """Where each hidden link stands in the list of its source. Sources are in ascending order."""

    sources: Ints
    above: Ints
    """The candidates that score higher."""
    tied: Ints
    """Those that score the same, itself among them; or 0 if it is out of reach, and so never listed."""

    @classmethod
    def join(cls, parts: list[Places]) -> Places:
        return cls(*map(np.concatenate, zip(*((p.sources, p.above, p.tied) for p in parts), strict=True)))

    @property
    def coverage(self) -> float:
        return float((self.tied > 0).mean())

    @property
    def owners(self) -> Ints:
        """The sources that have a hidden link."""
        return self.sources[self._starts[:-1]]

    def metrics(self, k: int) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self.by_source(k).items()}

    def by_source(self, k: int) -> dict[str, Floats]:
        """Each of `LIST_METRICS`, for each of `owners`."""
        hits, precisions, per_hit, gain, reciprocal = self._expected(k)[0].T
        relevant = np.diff(self._starts)
        most = np.minimum(relevant, k)
        best_gain = np.cumsum(1 / np.log2(np.arange(most.max(initial=0)) + 2))[most - 1]
        values = (hits / k, hits / relevant, precisions / most, gain / best_gain, reciprocal, per_hit)
        return dict(zip(LIST_METRICS, (*values, precisions / k), strict=True))

    def precision_by_k(self, longest: int) -> Floats:
        values, by_position = self._expected(longest)
        hits = np.cumsum(np.pad(by_position, (0, longest - len(by_position))))
        return np.asarray(hits / len(values) / np.arange(1, longest + 1))

    def _expected(self, k: int) -> tuple[Floats, Floats]:
        deepest = min(k, int((self.above + self.tied).max(initial=0)))
        return expected_lists(
            self._starts, self.above[self._best_first], self.tied[self._best_first], deepest
        )

    @cached_property
    def _best_first(self) -> Ints:
        above = np.where(self.tied > 0, self.above, 2**32 - 1)
        return np.argsort(self.sources.astype(np.int64) << 32 | above)

    @cached_property
    def _starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.sources, prepend=-1, append=-1))
