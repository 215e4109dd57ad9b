"""The checked options of an evaluation, and the trials that they make of a network."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd

from lpgraph.core.arrays import Ints
from lpgraph.core.errors import InputError
from lpgraph.core.times import Moment, moment_seconds
from lpgraph.core.topology import Topology
from lpgraph.evaluation.trial import Trial
from lpgraph.scoring import splits
from lpgraph.scoring.metrics import Metric
from lpgraph.scoring.parameters import Count, Parameter, Range, Seed

HOLDOUT_SHARE = 0.1
FEWEST_LINKS = 10
# Tuning inside a training network: one split of its newest links, or random ones, several if it is small.
INNER_SHARE = 0.2
INNER_LINKS = 10_000
MOST_INNER_SPLITS = 5

_OPTIONS = {
    "folds": Annotated[int, Range(at_least=2, at_most=1000)],
    "top_k": Count,
    "seed": Seed,
    "sample": Count | None,
    "metric": Metric | None,
}


@dataclass(frozen=True, eq=False)
class Protocol:
    """`Evaluating.evaluate` explains the options. Pairs are node numbers."""

    split: Moment | None = None
    folds: int = 5
    top_k: int = 10
    seed: int = 0
    sample: int | None = None
    metric: Metric | None = None
    test: tuple[Ints, Ints] | None = None
    negatives: tuple[Ints, Ints] | int | None = None

    def __post_init__(self) -> None:
        for name, hint in _OPTIONS.items():
            object.__setattr__(self, name, Parameter.of(name, hint).check(getattr(self, name)))
        self._cut()

    def kind(self, graph: Topology) -> str:
        """One of folds, holdout, time, date and test."""
        if self.test is not None:
            return "test"
        if self.split is None:
            return "time" if splits.has_times(graph) else "folds"
        return str(self.split) if self._cut() is None else "date"

    def words(self, graph: Topology) -> str:
        step = f"{50 / self.folds:.3g}%"
        return {
            "folds": f"{self.folds} random folds of the pairs",
            "holdout": f"a random holdout of {HOLDOUT_SHARE:.0%} of the pairs",
            "time": f"rolling cuts in time from 50% of the pairs on, each tested on the next {step}",
            "date": f"a split at {self.split}",
            "test": "the given split",
        }[self.kind(graph)]

    def trials(self, graph: Topology) -> Iterator[Trial]:
        """One at a time, since each holds a copy of the network."""
        return self._usable(self._splits(graph))

    def inner_trials(self, graph: Topology, by_time: bool) -> Iterator[Trial]:
        """The trials on which a method is tuned for a training network, made from that network alone."""
        inner = replace(self, negatives=self.negatives if isinstance(self.negatives, int) else None)
        if by_time and len((newest := splits.newest(graph, 1 - INNER_SHARE)).sources):
            return inner._usable(iter([newest]))
        count = min(INNER_LINKS // max(graph.link_count, 1) + 1, MOST_INNER_SPLITS)
        return inner._usable(splits.holdout(graph, INNER_SHARE, self.seed + n) for n in range(count))

    def _splits(self, graph: Topology) -> Iterator[splits.Split]:
        kind = self.kind(graph)
        fewest = max(FEWEST_LINKS, self.folds if kind == "folds" else 0)
        if self.test is None and graph.link_count < fewest:
            raise InputError(f"{graph.link_count} links are too few to split; it takes {fewest} or more")
        if kind in ("time", "date") and not splits.has_times(graph):
            raise InputError("a split by time needs times, and the links have none; name them with time")
        if self.test is not None:
            yield splits.given(graph, *self.test)
        elif kind == "folds":
            yield from splits.folds(graph, self.folds, self.seed)
        elif kind == "holdout":
            yield splits.holdout(graph, HOLDOUT_SHARE, self.seed)
        else:
            yield from self._in_time(graph)

    def _in_time(self, graph: Topology) -> Iterator[splits.Split]:
        times, cut = np.sort(splits.first_times(graph)), self._cut()
        if cut is None:
            if times[round(len(times) / 2) - 1] == times[-1]:
                raise InputError("the newer half of the links share one time; use split='folds'")
            shares = np.linspace(0.5, 1, self.folds + 1)
            yield from map(splits.newest, [graph] * self.folds, shares[:-1], shares[1:], strict=True)
        elif times[0] <= cut < times[-1]:
            yield splits.at_time(graph, cut)
        else:
            first, last = (as_time(time) for time in times[np.isfinite(times)][[0, -1]])
            raise InputError(f"split must lie between the first link, at {first}, and the last, at {last}")

    def _usable(self, made: Iterator[splits.Split]) -> Iterator[Trial]:
        """Links of one moment, or exclusions, can leave a split with nothing to test."""
        count = 0
        for split in made:
            trial = Trial(split, self.seed, self.sample, self._negatives(split))
            others = trial.candidate_counts.sum() - trial.hidden.nnz
            if trial.hidden.nnz and (others if trial.negatives is None else len(trial.negatives[0])):
                count += 1
                yield trial
        if not count:
            raise InputError(
                "there is nothing to rank: it takes a hidden link and an unlinked pair that could both be "
                "suggested; use a larger network, or fewer exclusions"
            )

    def _negatives(self, split: splits.Split) -> tuple[Ints, Ints] | None:
        if isinstance(self.negatives, int):
            return splits.sample_negatives(split, self.negatives, self.seed)
        if self.negatives is None:
            return None
        usable = splits.are_negatives(split, *self.negatives)
        return self.negatives[0][usable], self.negatives[1][usable]

    def _cut(self) -> float | None:
        if self.split is None or self.split in ("folds", "holdout", "time"):
            return None
        moment = float(self.split) if isinstance(self.split, str) and self.split.isdecimal() else self.split
        # A fraction was surely meant as a share of the links, not as the first second of 1970.
        if not (isinstance(moment, float) and 0 < moment < 1):
            with suppress(InputError):
                return moment_seconds(moment, "split")
        raise InputError(
            f"split is 'folds', 'holdout', 'time' or a date such as '2024-03-31', not {self.split!r}"
        )


def as_time(seconds: float | None) -> pd.Timestamp:
    return pd.to_datetime(seconds, unit="s", utc=True, errors="coerce")
