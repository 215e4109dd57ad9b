"""Learned methods find planted links, and never see the link that they are asked about."""

import logging
import sys
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpgraph
from lpgraph.core import quantities
from lpgraph.scoring.learning import nearby
from lpgraph.scoring.learning.examples import Sampling, draw_examples
from lpgraph.scoring.learning.features import Features, Part
from lpgraph.scoring.learning.nearby import Nearby
from lpgraph.scoring.learning.structure import structure
from lpgraph.scoring.request import Request
from lpgraph.scoring.spec import Spec

SIZE, GROUP = 120, 12
KINDS = ("undirected", "directed", "two_sided")
BLEND = "cmaes_blend(generations=20)"
MODELS = [
    *(f"classifier(model={model})" for model in Spec("classifier").method.parameters["model"].choices),
    "classifier(model=svm, kernel=linear)",
    "classifier(model=voting, members=[svm, knn])",
    "classifier(model=bagging, members=[rbf_network])",
]


def planted(kind="undirected", inside=0.6, outside=0.01, seed=0):
    """Links that are likely inside groups, in random order, with weights and times that mean nothing."""
    random = np.random.default_rng(seed)
    group = np.arange(SIZE) // GROUP
    linked = random.random((SIZE, SIZE)) < np.where(group[:, None] == group, inside, outside)
    np.fill_diagonal(linked, False)
    pairs = random.permutation(np.argwhere(np.triu(linked) if kind == "undirected" else linked))
    links = pd.DataFrame(pairs, columns=["source", "target"])
    return links.assign(weight=random.uniform(1, 5, len(links)), time=1e9 + np.arange(len(links)))


def read(links, kind="undirected", columns=(), **options):
    links = links[["source", "target", *columns]]
    return lpgraph.read(links, directed=kind == "directed" or None, two_sided=kind == "two_sided", **options)


def topology(graph):
    return graph._worker(None).graph


def share_found(method, kind="undirected", columns=(), links=None, **options):
    """How many of the withheld links are in their source's top 8. By chance it is under a tenth."""
    links = planted(kind) if links is None else links
    withheld, kept = links[-len(links) // 10 :], links[: -len(links) // 10]
    lists = read(kept, kind, columns, **options).predict(method=method, top_k=8)
    return len(withheld.merge(lists, on=["source", "target"])) / len(withheld)


@pytest.mark.parametrize("method", [*MODELS, BLEND, "stacking"])
def test_withheld_links_are_recovered(method):
    assert share_found(method) > 0.65


@pytest.mark.parametrize("method", ["auto", "classifier(model=naive_bayes)", BLEND])
@pytest.mark.parametrize("columns", [(), ("weight",), ("weight", "time")], ids="+".join)
@pytest.mark.parametrize("kind", KINDS)
def test_on_every_kind_of_network(method, kind, columns):
    assert share_found(method, kind, columns) > (0.5 if method == BLEND else 0.65)


GROUPS = np.arange(SIZE) // GROUP
PROPERTIES = {
    "text": [f"group {group}" for group in GROUPS],
    "number": GROUPS * 1000.0,
    "vector": np.eye(SIZE // GROUP)[GROUPS].tolist(),
    "tags": [[f"group {group}", *["odd"] * (node % 2)] for node, group in enumerate(GROUPS)],
}


@pytest.mark.parametrize("name", PROPERTIES)
def test_node_properties_tell_what_the_methods_cannot(name):
    nodes = pd.DataFrame({"id": range(SIZE), name: [None, *PROPERTIES[name][1:]]})
    blind = "classifier(model=decision_tree, methods=[preferential_attachment]"
    links = planted(outside=0.03)
    assert share_found(f"{blind})", links=links, nodes=nodes) < 0.3
    assert share_found(f"{blind}, features=[{name}])", links=links, nodes=nodes) > 0.5


def test_auto_learns_to_follow_back():
    pairs = np.random.default_rng(0).integers(SIZE, size=(500, 2))
    links = pd.DataFrame(np.vstack([pairs, pairs[:, ::-1]]), columns=["source", "target"])
    assert share_found("auto", "directed", links=links.sample(frac=1, random_state=0)[:900]) > 0.7


class Witness(Part):
    """Notes each pair, and whether the network that its features come from holds its link."""

    names = ("source", "target", "present")

    def __init__(self, graph):
        self.arcs = quantities.adjacency(graph, True, True).toarray()

    def fill(self, sources, targets, out):
        out[:] = sources, targets, self.arcs[sources, targets]


@pytest.mark.parametrize("columns", [(), ("weight",), ("time",)], ids="+".join)
@pytest.mark.parametrize("kind", KINDS)
def test_no_example_is_seen_with_its_link_present(kind, columns):
    links = planted(kind)
    copies = links.rename(columns={"source": "target", "target": "source"}) if kind == "undirected" else links
    graph = topology(read(pd.concat([links, copies]), kind, columns))
    sampling = Sampling(0.2, 3, 10_000, 3, 2)
    examples = draw_examples(graph, sampling, Nearby, lambda train: Features(Witness(train)), 0)
    sources, targets, present = examples.columns.astype(int)

    assert not present.any() and (sources != targets).all()
    is_link = graph.arcs[sources, targets]
    assert examples.linked.sum() > 100 and is_link[examples.linked].all()
    assert "time" in columns or not is_link[~examples.linked].any()


def test_the_chances_of_examples_add_up_to_all_unlinked_pairs():
    graph = topology(read(planted()))
    examples = draw_examples(graph, Sampling(0.1, 1, 10_000, 20, 40), Nearby, lambda _: Features(), 0)
    unlinked = SIZE * (SIZE - 1) / 2 - graph.link_count
    assert (1 / examples.chance[~examples.linked]).sum() == pytest.approx(unlinked, rel=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_link_is_scored_without_itself(kind):
    graph = read(planted(kind), kind)
    scorer = graph._worker(None).scorer(Request(Spec("auto")))
    scorer.features_of, scorer.model.scores = (
        lambda train: Features(Witness(train)),
        lambda columns: columns[2],
    )
    scorer.features = scorer.features_of(scorer.graph)
    assert not scorer.score_pairs(*quantities.distinct_links(scorer.graph)).any()


def test_weak_links_are_those_between_groups():
    graph = read(planted())
    weak = graph.weak_links(20, method="auto")
    assert (weak.source // GROUP != weak.target // GROUP).all()
    pair = weak.source[0], weak.target[0]
    assert graph.score([pair, pair[::-1]], method="auto").score.tolist() == pytest.approx([weak.score[0]] * 2)


@pytest.mark.parametrize("method", ["auto", "classifier(model=mlp)"])
def test_explain_shares_out_the_log_odds(method):
    graph = read(planted())
    source, target, score, *_ = graph.predict(0, method=method).iloc[5]
    evidence = graph.explain(source, target, method=method)
    assert evidence.attrs["features"] and "jaccard" in set(evidence.via)
    assert evidence.contribution.sum() == pytest.approx(np.log(score / (1 - score)), abs=1e-5)


def test_path_features_equal_their_matrix_formulas():
    network = nx.gnp_random_graph(40, 0.08, seed=1)
    graph = topology(lpgraph.read(network))
    a = nx.to_numpy_array(network)
    sources, targets = (ends.astype(np.int32) for ends in np.nonzero((a == 0) & ~np.eye(40, dtype=bool)))
    features = structure(graph, graph)
    found = dict(zip(features.names, features.of(sources, targets), strict=True))
    step = a * quantities.inverse(a.sum(axis=0))
    expected = {
        "2-step paths": a @ a,
        "3-step paths": a @ a @ a,
        "2-step paths by degree": step @ a,
        "3-step paths by degree": step @ step @ a,
        "closeness": quantities.inverse(nx.floyd_warshall_numpy(network)),
    }
    for name, matrix in expected.items():
        np.testing.assert_allclose(found[name], matrix[sources, targets], rtol=1e-6, err_msg=name)


@pytest.mark.parametrize("method", ["auto", "classifier(model=rbf_network, shortlist=5)"])
def test_rows_do_not_depend_on_the_thread_count(method, monkeypatch):
    monkeypatch.setattr(nearby, "MOST_PAIRS", 1000)
    monkeypatch.setattr(lpgraph.scoring.scorer.Scorer, "block_work", 2**16)  # many blocks
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("LPGRAPH_THREADS", threads)
        results.append(read(planted("directed"), "directed").predict(method=method))
    pd.testing.assert_frame_equal(*results, check_exact=True)
    assert "candidates by a short walk" in results[0].attrs["approximate"]
    assert not read(planted("directed"), "directed").predict(method=method, seed=1).equals(results[0])


def test_a_shortlist_keeps_the_scores_and_says_so():
    graph = read(planted())
    exact, short = (graph.predict(method="auto", top_k=3, shortlist=size) for size in (None, 20))
    assert exact.attrs["approximate"] is None and "best 20 candidates" in short.attrs["approximate"]
    both = exact.merge(short, on=["source", "target"])
    assert len(both) > 0.95 * len(exact) and (both.score_x == both.score_y).all()


SMALL = {"path": nx.path_graph(5), "no links": nx.empty_graph(3), "clique": nx.complete_graph(30)}


@pytest.mark.parametrize("name", SMALL)
def test_too_small_a_network(name, caplog):
    graph = lpgraph.read(SMALL[name])
    for method in ("classifier", "cmaes_blend", "stacking"):
        with pytest.raises(lpgraph.LpgraphError, match=r"too small to learn from.*use auto"):
            graph.predict(method=method)
    with caplog.at_level(logging.WARNING, "lpgraph"):
        lists = graph.predict(method="auto")
    assert "so it used resource_allocation" in caplog.text
    pd.testing.assert_frame_equal(lists.drop(columns="method"), graph.predict().drop(columns="method"))


def test_auto_ignores_faulty_weights():
    assert share_found("auto", columns=("weight",), links=planted().assign(weight=-1.0)) > 0.65


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("classifier(features=[age])", "unknown node property 'age'"),
        ("classifier(members=[knn])", "members belong to bagging and voting"),
        ("classifier(model=bagging, members=[knn, svm])", "bagging copies one model"),
        ("classifier(methods=[reciprocity])", "needs a directed network"),
    ],
)
def test_bad_parameters(method, message):
    with pytest.raises(lpgraph.LpgraphError, match=message):
        read(planted()).predict(method=method)


def test_only_auto_runs_without_the_extra(monkeypatch):
    for name in ["cma", "sklearn", *(name for name in sys.modules if name.startswith("sklearn."))]:
        monkeypatch.setitem(sys.modules, name, None)
    predict = partial(read(planted()).predict, 0)
    assert len(predict(method="auto")) == 10
    for method in ("classifier", "cmaes_blend", "stacking"):
        with pytest.raises(lpgraph.LpgraphError, match=r"\[learn\] extra"):
            predict(method=method)
