"""Evaluating methods, beside networkx with scikit-learn and beside the yardstick."""

import networkx as nx
import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.data import fresh_graph, links
from benchmarks.harness import Row, best_of, case
from benchmarks.yardstick import yardstick
from lpgraph.core.arrays import comparable
from lpgraph.files.read import read_dataset
from lpgraph.scoring import splits


def _common_neighbors(graph, pairs):
    return ((x, y, len(nx.common_neighbors(graph, x, y))) for x, y in pairs)


LOCAL_METHODS = {
    "common_neighbors": _common_neighbors,
    "adamic_adar": nx.adamic_adar_index,
    "resource_allocation": nx.resource_allocation_index,
    "jaccard": nx.jaccard_coefficient,
}


@case("HMT")
def five_folds(name):
    ours = best_of(lambda graph: graph.evaluate(LOCAL_METHODS), setup=lambda: fresh_graph(name))
    topology = read_dataset(links(name)).topology()[0]
    whole = nx.from_scipy_sparse_array(topology.arcs)
    folds = [
        list(zip(s.sources.tolist(), s.targets.tolist(), strict=True)) for s in splits.folds(topology, 5, 0)
    ]
    theirs = best_of(lambda: [_with_networkx(whole, hidden) for hidden in folds], repeats=1)
    figures = ours.value.table.set_index("method").loc[list(LOCAL_METHODS), ["auc", "average_precision"]]
    np.testing.assert_allclose(figures, np.mean(theirs.value, axis=0), rtol=1e-6)
    note = "the peer scores two-step pairs only, on one thread, for 2 of the 11 measures"
    return Row(ours.seconds, "networkx with scikit-learn", theirs.seconds, faster=20, note=note)


@case("com-dblp")
def one_fold(name):
    ours = best_of(
        lambda graph: graph.evaluate("adamic_adar", split="holdout"), setup=lambda: fresh_graph(name)
    )
    assert ours.value.table.attrs["approximate"] is None
    return Row(
        ours.seconds, "the yardstick", yardstick(name).seconds, at_most=20, note="exact, with baselines"
    )


def _with_networkx(whole, hidden):
    """The peer at its best: all pairs that score 0 are two weighted rows."""
    graph = whole.copy()
    graph.remove_edges_from(hidden)
    near = {x: set(graph[x]) for x in graph}
    pairs = [(x, y) for x in graph for y in set().union(*map(near.get, near[x])) - near[x] if x < y]
    truth = [whole.has_edge(*pair) for pair in pairs]
    missed = len(hidden) - sum(truth)
    beyond = len(graph) * (len(graph) - 1) // 2 - graph.number_of_edges() - len(pairs)
    truth, weights = [*truth, True, False], [1] * len(pairs) + [missed, beyond - missed]
    figures = []
    for method in LOCAL_METHODS.values():
        scores = comparable(np.array([*(score for *_, score in method(graph, pairs)), 0.0, 0.0]))
        figures.append(
            [of(truth, scores, sample_weight=weights) for of in (roc_auc_score, average_precision_score)]
        )
    return figures
