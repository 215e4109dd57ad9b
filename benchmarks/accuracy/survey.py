"""Tables II and III of Martínez, Berzal and Cubero's survey (2016), beside the published figures."""

import sys

import numpy as np
import pandas as pd

from benchmarks import data
from benchmarks.accuracy.common import options, show
from lpgraph.core.description import describe
from lpgraph.evaluation.protocol import Protocol
from lpgraph.evaluation.tally import tally
from lpgraph.files.read import read_dataset
from lpgraph.scoring.prepare import prepare
from lpgraph.scoring.spec import Spec

# How far two five-fold runs with other folds may lie apart.
BANDS = pd.DataFrame(
    {
        "precision": [0.015, 0.025, 0.04, 0.06, 0.015, 0.04, 0.06],
        "auc": [0.01, 0.015, 0.015, 0.03, 0.01, 0.015, 0.015],
    },
    index=["YST", "CEL", "INF", "BCK", "HMT", "USA", "NSC"],
)
METHODS = {
    "CN": "common_neighbors",
    "AA": "adamic_adar",
    "RA": "resource_allocation",
    "RA-CNI": "ra_cni",
    "PA": "preferential_attachment",
    "JA": "jaccard",
    "SA": "salton",
    "SO": "sorensen",
    "HPI": "hub_promoted",
    "HDI": "hub_depressed",
    "LLHN": "local_lhn",
    "IA1": "individual_attraction",
    "IA2": "simple_individual_attraction",
    "MI": "mutual_information",
    "LNB-CN": "lnb_cn",
    "LNB-AA": "lnb_aa",
    "LNB-RA": "lnb_ra",
    "CAR-CN": "car_cn",
    "CAR-AA": "car_aa",
    "CAR-RA": "car_ra",
    "FSW": "functional_similarity_weight",
    "LIT": "local_interacting_score",
    "NSP": "negated_shortest_path",
    "KI": "katz",
    "GLHN": "global_lhn",
    "RW": "random_walk",
    "RWR": "random_walk_restart",
    "FP": "flow_propagation",
    "MERW": "max_entropy_random_walk",
    "SR": "simrank",
    "PLM": "laplacian_pseudoinverse",
    "ACT": "average_commute_time",
    "RFK": "random_forest_kernel",
    "BI": "blondel",
    "LPI": "local_path",
    "LRW": "local_random_walk",
    "SRW": "superposed_random_walk",
    "ORA-CNI": "ora_cni",
    "FL": "friendlink",
    "PFP": "propflow",
}
AMONG_THE_BEST = 5


def main():
    options(__doc__)
    graphs = {name: read_dataset(data.links(name)).topology()[0] for name in BANDS.index}
    ours = pd.DataFrame(row for name, graph in graphs.items() for row in measure(name, graph))
    ours = ours.groupby(["method", "network"]).mean()
    published = pd.read_csv(data.path("published")).set_index(["method", "network"])
    tables = {
        metric: [each[metric].unstack().loc[list(METHODS), BANDS.index] for each in (ours, published)]
        for metric in BANDS
    }
    for title, metric in (("Table II: precision", "precision"), ("Table III: AUC", "auc")):
        show(title, side_by_side(*tables[metric], BANDS[metric]))
    gains = (ours["expected"] - ours["precision"]).unstack().loc[list(METHODS), BANDS.index]
    show("What ties add to Table II's precision", gains[gains.max(axis=1) > 0.02].map(figure))
    show(f"Networks on which a method is among the best {AMONG_THE_BEST}", among_the_best(tables))
    facts = pd.DataFrame(map(describe, graphs.values()), BANDS.index)[["mean_degree", "mean_clustering"]]
    show("Accuracy, degree and clustering", by_structure(tables, facts))


def measure(network, graph):
    """The folds and tallies of `evaluate`, whose ranking of all pairs gives the table's own rule too."""
    for fold, trial in enumerate(Protocol().trials(graph), 1):
        print(f"{network}, fold {fold}", file=sys.stderr)
        for method, name in METHODS.items():
            spec = Spec(name)
            ranking = tally(prepare(spec, trial.graph), trial, symmetric=spec.symmetric(graph.kind)).ranking
            found = ranking.metrics()
            figures = {"auc": found["auc"], "expected": found["precision"], "precision": table_rule(ranking)}
            yield {"method": method, "network": network, **figures}


def table_rule(ranking):
    """The tie at the cut adds its hit rate once, not once for each place left. Rankings hold pairs twice."""
    positives, sizes = ranking.positives / 2, (ranking.positives + ranking.negatives) / 2
    at_cut = np.searchsorted(np.cumsum(sizes), positives.sum())
    return (positives[:at_cut].sum() + positives[at_cut] / sizes[at_cut]) / positives.sum()


def side_by_side(ours, published, band):
    cells = ours.map(figure) + " / " + published.map(figure)
    return cells.mask((ours - published).abs() > band, "**" + cells + "**")


def among_the_best(tables):
    counts = pd.DataFrame(
        {
            f"{metric}, {whose}": (table.round(4).rank(method="min", ascending=False) <= AMONG_THE_BEST).sum(
                axis=1
            )
            for metric, both in tables.items()
            for whose, table in zip(("ours", "published"), both, strict=True)
        }
    )
    totals = counts.sum(axis=1).sort_values(ascending=False, kind="stable")
    return counts.loc[totals.index[totals >= 3]]


def by_structure(tables, facts):
    means = {
        f"mean {metric}, {whose}": table.mean()
        for metric, both in tables.items()
        for whose, table in zip(("ours", "published"), both, strict=True)
    }
    table = facts.assign(**means)
    correlations = table.corr().loc[facts.columns].rename("correlation with {}".format)
    return pd.concat([table, correlations]).map("{:.3f}".format)


def figure(value):
    return f"{value:.3f}".removeprefix("0")


if __name__ == "__main__":
    main()
