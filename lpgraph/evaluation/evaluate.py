"""Put each method to each trial."""

import logging
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.core.errors import LpgraphError
from lpgraph.core.progress import progress
from lpgraph.core.topology import Topology
from lpgraph.evaluation.curves import Curves
from lpgraph.evaluation.lineup import default_methods
from lpgraph.evaluation.protocol import Protocol, as_time
from lpgraph.evaluation.result import BASELINE, CHANCE, Evaluation
from lpgraph.evaluation.tally import tally
from lpgraph.evaluation.trial import Trial
from lpgraph.evaluation.tune import choices, tune
from lpgraph.scoring.cluster.parcel import ClusterError
from lpgraph.scoring.prepare import check, prepare
from lpgraph.scoring.shapes.simple import ByTarget
from lpgraph.scoring.spec import Spec

log = logging.getLogger("lpgraph")


def evaluate(
    graph: Topology, methods: list[Spec] | None, protocol: Protocol, *, tuning: bool, network: str | None
) -> Evaluation:
    """A method that the user named must run. One of the default set that cannot is left out, with a note."""
    for spec in methods or ():
        check(spec, graph)
    specs = {str(spec): spec for spec in [*(methods or default_methods(graph)), Spec(BASELINE)]}
    contest = Contest(protocol, tuning, by_time=protocol.kind(graph) in ("time", "date"))
    for fold, trial in enumerate(protocol.trials(graph), 1):
        with progress(f"Evaluating fold {fold}", len(specs)) as advance:
            for name, spec in list(specs.items()):
                try:
                    contest.enter(name, spec, trial, fold)
                except LpgraphError as error:
                    if methods or name == BASELINE or isinstance(error, ClusterError):
                        raise
                    del specs[name]
                    contest.skipped.append(f"{name} was left out: {error}")
                    log.warning(contest.skipped[-1])
                advance(1)
        contest.enter(CHANCE, None, trial, fold)
    folds = pd.DataFrame(row for row in contest.rows if row["method"] in (*specs, CHANCE))
    curves = {name: Curves.merged(contest.curves[name]) for name in (*specs, CHANCE)}
    result = Evaluation(folds, curves, graph, protocol, network, contest.approximate(), contest.skipped)
    if tuning:
        result.best = str(contest.tuned(specs[result.best], graph))
    return result


@dataclass
class Contest:
    """What the methods have scored so far."""

    protocol: Protocol
    tuning: bool
    by_time: bool
    rows: list[dict[str, Any]] = field(default_factory=list)
    curves: dict[str, list[Curves]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    departures: dict[tuple[str, str], str] = field(default_factory=dict)
    """How a method's figures depart from the exact ones, by the method and the kind of departure."""

    def enter(self, name: str, spec: Spec | None, trial: Trial, fold: int) -> None:
        """Without a `spec` it is chance, which scores every pair alike."""
        graph, k = trial.graph, self.protocol.top_k
        spec = self.tuned(spec, graph) if spec and self.tuning else spec
        started = time.perf_counter()
        scorer = prepare(spec, graph) if spec else ByTarget(graph, np.zeros(graph.size))
        found = tally(scorer, trial, symmetric=spec is None or spec.symmetric(graph.kind))
        seconds = time.perf_counter() - started
        assert found.ranking is not None
        row = {"method": name, "fold": fold, **found.ranking.metrics(), **found.places.metrics(k)}
        row |= {"coverage": found.places.coverage, "seconds": seconds, "sources": found.sources}
        row |= trial.counts()
        if trial.negatives is not None:
            row["negatives"] = len(trial.negatives[0])
        if trial.split.cut is not None:
            row["cut"] = as_time(trial.split.cut)
        if self.tuning:
            row["tuned"] = str(spec or name)
        self.rows.append(row)
        self.curves.setdefault(name, []).append(Curves.of(found.ranking, found.places, graph, k))
        everyone = len(trial.all_sources)
        departures = {
            "own": scorer.approximate,
            "sample": found.sources < everyone and f"ranked from {found.sources:,} of {everyone:,} sources",
            "one_way": found.one_way and "the two directions of a pair were ranked apart, not added",
        }
        self.departures |= {(name, kind): words for kind, words in departures.items() if words}

    def tuned(self, spec: Spec, graph: Topology) -> Spec:
        """It sees nothing but `graph`."""
        found = tune(choices(spec), graph, self.protocol.inner_trials(graph, self.by_time), self.protocol)
        if found.sampled:
            self.departures[str(spec), "tuning"] = "tuned on a sample of the sources"
        return found.spec

    def approximate(self) -> list[str]:
        names: dict[str, list[str]] = {}
        for (name, _), words in self.departures.items():
            names.setdefault(words, []).append(name)
        return [f"{', '.join(methods)}: {words}" for words, methods in names.items()]
