"""Yu and Wang's experiment (2014) on timed, directed networks: each set of voters against the tuned mix."""

import pandas as pd

from benchmarks import data
from benchmarks.accuracy.common import options, show
from lpgraph.evaluation.protocol import Protocol
from lpgraph.evaluation.tally import tally
from lpgraph.evaluation.trial import Trial
from lpgraph.evaluation.tune import choices, tune
from lpgraph.files.read import read_dataset
from lpgraph.scoring import splits
from lpgraph.scoring.metrics import LIST_METRICS
from lpgraph.scoring.prepare import prepare
from lpgraph.scoring.spec import Spec

NETWORKS = ("collegemsg", "bitcoin-otc", "twitter-retweet")
# The oldest 80% of the arcs train, the next 10% validate, and the last 10% test.
VALIDATION, TEST = 0.8, 0.9
LENGTHS = (1, 3, 5, 10)
VOTES = ("uniform", "inverse_degree", "pearson")
SETS = {"S1": "alpha", "S2": "beta", "S3": "gamma"}
OTHERS = (
    "similar_node_voting",
    "directed_common_neighbors",
    "directed_adamic_adar",
    "directed_resource_allocation",
    "directed_friendlink",
    "directed_propflow",
    "popularity",
    "reciprocity",
)


def main():
    metric = options(__doc__, ("--metric", {"choices": LIST_METRICS, "default": "ap_over_k"})).metric
    figures, mixes, sizes = {}, {}, {}
    for network in NETWORKS:
        graph = read_dataset(data.links(network), directed=True, weight="none").topology()[0]
        test, methods = Trial(splits.newest(graph, TEST)), contenders(graph)
        sizes[network] = {**test.counts(), "sources tested": len(test.tested(test.all_sources))}
        mixes[network] = {
            vote: ", ".join(str(methods[f"{vote}, tuned"].values[share]) for share in SETS.values())
            for vote in VOTES
        }
        for name, spec in methods.items():
            places = tally(prepare(spec, test.graph), test, symmetric=False, lists_only=True).places
            figures.setdefault(name, {}).update(
                {f"{network} @{k}": places.metrics(k)[metric] for k in LENGTHS}
            )
    table = pd.DataFrame(figures).T
    cells = (100 * table).map("{:.2f}".format)
    show("The test period", pd.DataFrame(sizes).drop("excluded"))
    show(f"{metric}, in percent", cells.mask(table == table.max(), "**" + cells + "**"))
    show("Tuned alpha, beta and gamma", pd.DataFrame(mixes))


def contenders(graph):
    validation, methods = Trial(splits.newest(graph, VALIDATION, TEST)), {}
    for vote in VOTES:
        voting = Spec.of("similar_node_voting", vote=vote)
        for name, alone in SETS.items():
            methods[f"{vote}, {name}"] = Spec.of(
                voting, **{share: float(share == alone) for share in SETS.values()}
            )
        methods[f"{vote}, tuned"] = tune(choices(voting), validation.graph, [validation], Protocol()).spec
    return methods | {name: Spec(name) for name in OTHERS}


if __name__ == "__main__":
    main()
