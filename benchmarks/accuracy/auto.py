"""How accurate `auto` is, beside single methods chosen with hindsight, SEAL and Graph Data Science.

Every contender gets the splits and metrics of `evaluate`. Lines of Markdown are printed as they come.
"""

import argparse
import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import data, gds_pipeline, server
from benchmarks.accuracy import common
from lpgraph import LpgraphError
from lpgraph.evaluation.protocol import Protocol
from lpgraph.evaluation.tally import tally
from lpgraph.files.read import read_dataset
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.parameters import REQUIRED
from lpgraph.scoring.prepare import prepare
from lpgraph.scoring.shapes.simple import Matrix
from lpgraph.scoring.spec import Spec

SURVEY = ("BCK", "CEL", "USA", "INF", "NSC", "YST", "HMT")
# Zhang and Chen 2018.
SEAL = {
    "USA": 96.62,
    "NSC": 98.85,
    "seal-pb": 94.72,
    "seal-yeast": 97.91,
    "CEL": 90.30,
    "seal-power": 87.61,
    "seal-router": 96.38,
    "seal-ecoli": 97.64,
}
DIRECTED = ("polblogs", "collegemsg", "bitcoin-otc", "twitter-retweet", "wiki-vote", "slashdot")
LARGE = ("ca-astroph", "email-enron")
DIRECTED_RIVALS = (
    *(f"similar_node_voting(vote={vote})" for vote in ("cosine", "pearson", "inverse_degree", "uniform")),
    *(f"directed_{name}" for name in ("common_neighbors", "adamic_adar", "resource_allocation")),
    *("directed_friendlink", "directed_propflow", "popularity", "reciprocity"),
)
NSC_ISOLATED = 128
# All rivals are tried on the first folds, until so many links were tested. The best few get every fold,
# if they came within this share of the leader.
SCREENED_LINKS = 500
FINALISTS = 4
WITHIN = 0.88
# On these networks all contenders rank from the same random sources, so many in each fold.
SAMPLED = {"slashdot": 4_000}
GDS = "GDS pipeline"


@cache
def topology(name, isolated=0):
    links = data.links(name)
    nodes = pd.DataFrame({"id": np.append(np.unique(links), -1 - np.arange(isolated))}) if isolated else None
    return read_dataset(links, directed=name in DIRECTED or None, weight="none", nodes=nodes).topology()[0]


@dataclass
class Contest:
    """One metric on one network. Each fold's figure is measured once, and kept in a file if asked."""

    name: str
    metric: str
    protocol: Protocol
    options: argparse.Namespace
    isolated: int = 0

    def __post_init__(self):
        self.graph = topology(self.name, self.isolated)
        sample = SAMPLED.get(self.name, self.graph.size)
        self.trials = [
            (f"{seed}/{fold}", trial)
            for seed in range(self.options.seeds)
            for fold, trial in enumerate(replace(self.protocol, seed=seed, sample=sample).trials(self.graph))
        ]
        self.file = self.options.kept and self.options.kept / f"{self.name}-{self.metric}.json"
        self.known = json.loads(self.file.read_text()) if self.file and self.file.exists() else {}

    def figures(self, method, count=None):
        """The metric in each of the first `count` folds."""
        return np.array([self._figure(method, *trial) for trial in self.trials[:count]])

    def best_of(self, rivals):
        tested = np.cumsum([len(trial.split.sources) for _, trial in self.trials])
        by_time = self.trials[0][1].split.cut is not None  # the best method can change with time
        count = None if by_time else int(np.searchsorted(tested, SCREENED_LINKS)) + 1
        screened = pd.Series({rival: self.figures(rival, count).mean() for rival in rivals})
        # Equal figures share a place, since some methods coincide on a plain network.
        bar = max(screened.drop_duplicates().nlargest(FINALISTS).min(), WITHIN * screened.max())
        finalists = screened.index[screened >= bar]
        return max(finalists, key=lambda rival: self.figures(rival).mean())

    def _figure(self, method, fold, trial):
        # A split by time is the same for every seed, which then matters to auto alone.
        key = f"{method} {fold if trial.split.cut is None or method == 'auto' else trial.split.cut}"
        if key not in self.known:
            try:
                self.known[key] = self._measure(method, trial)
            except LpgraphError as error:
                if method in ("auto", GDS):
                    raise
                print(f"<!-- {method} cannot run on {self.name}: {error} -->", flush=True)
                self.known[key] = 0.0
            if self.file:
                self.file.write_text(json.dumps(self.known))
        return self.known[key]

    def _measure(self, method, trial):
        # Copies, so that what a method computes is not kept with all the folds.
        graph, by_lists = replace(trial.graph), self.metric == "map_at_k"
        trial = replace(trial, sample=1 if self.metric == "auc" else trial.sample)
        if method == GDS:
            scorer, symmetric = Matrix(graph, gds_pipeline.predict(graph, trial.seed).value), True
        else:
            spec = Spec.of(method, seed=trial.seed) if method == "auto" else Spec.of(method)
            scorer, symmetric = prepare(spec, graph), spec.symmetric(graph.kind)
        found = tally(scorer, trial, symmetric=symmetric, lists_only=by_lists)
        return float((found.places.metrics(10) if by_lists else found.ranking.metrics())[self.metric])

    def report(self, rival, theirs=None):
        """Print a line, and give the ratio. The error is that of the mean difference over the folds."""
        theirs = self.figures(rival) if theirs is None else theirs
        ours = self.figures("auto")
        ratio, error = ours.mean() / np.mean(theirs), pd.Series(ours - theirs).sem() / np.mean(theirs)
        figures = f"{ours.mean():.4f} | {rival} | {np.mean(theirs):.4f} | {ratio - 1:+.1%} | {error:.1%}"
        print(f"| {self.name} | {figures} |", flush=True)
        return ratio


def single_methods():
    """All that run at their defaults, and are not themselves made of other methods."""
    return [
        name
        for name, method in sorted(all_methods().items(), key=lambda item: len(item[0]))
        if all(parameter.default is not REQUIRED for parameter in method.parameters.values())
        and "undirected" in Spec(name).kinds
        and not Spec(name).columns
        and method.family not in ("learned", "auto")
    ]


def precision(name, options):
    contest = Contest(name, "precision", Protocol(), options)
    return contest.report(contest.best_of([m for m in single_methods() if m not in options.without]))


def auc(name, options):
    protocol = Protocol("holdout", negatives=int(np.ceil(topology(name).link_count / 10)))
    contest = Contest(name, "auc", protocol, options, NSC_ISOLATED if name == "NSC" else 0)
    return contest.report("SEAL, as published", SEAL[name] / 100)


def directed(name, options):
    contest = Contest(name, "map_at_k", Protocol(), options)
    return contest.report(contest.best_of(DIRECTED_RIVALS))


def gds(name, options):
    return Contest(name, "map_at_k", Protocol("holdout"), options).report(GDS)


ROWS = {precision: SURVEY, auc: tuple(SEAL), directed: DIRECTED, gds: LARGE}


def main():
    rows = {row.__name__: row for row in ROWS}
    options = common.options(
        __doc__,
        ("names", {"nargs": "*", "default": rows, "metavar": "ROW[:NETWORK,...]", "help": ", ".join(rows)}),
        ("--seeds", {"type": int, "default": 3, "help": "how many seeds, from 0"}),
        ("--kept", {"type": Path, "help": "a folder that keeps the figures, so that a run can be resumed"}),
        ("--without", {"nargs": "*", "default": [], "help": "single methods to leave out"}),
        ("--keep-server", {"action": "store_true", "help": "leave Neo4j running at the end"}),
    )
    try:
        for name in options.names:
            row, _, networks = name.partition(":")
            print(
                f"\n| {row} | auto | Beside | Its figure | Gain | Standard error |\n|---|--:|---|--:|--:|--:|"
            )
            chosen = networks.split(",") if networks else ROWS[rows[row]]
            ratios = [rows[row](network, options) for network in chosen]
            print(f"| mean | | | | {np.mean(ratios) - 1:+.1%} | |", flush=True)
    finally:
        server.close(keep_running=options.keep_server)


if __name__ == "__main__":
    main()
