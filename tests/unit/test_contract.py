"""What every declared method promises, whatever it computes."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpgraph
from lpgraph.core.arrays import comparable
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.request import Request
from lpgraph.scoring.spec import Spec

# Parameters that a method needs, or that keep it quick here.
QUICK = {"text": "sum(1 / sqrt(kz)) / ky", "samples": 40, "burn_in": 10, "epochs": 5, "generations": 5}
BUILT_IN = {name: m for name, m in all_methods().items() if m.function.__module__.startswith("lpgraph.")}
SPECS = [
    Spec.of(name, **{key: value for key, value in QUICK.items() if key in declared.parameters})
    for name, declared in BUILT_IN.items()
]
CASES = [pytest.param(spec, kind, id=f"{spec.name}-{kind}") for spec in SPECS for kind in spec.kinds]
UNTRAINED = [case for case in CASES if not case.values[0].method.learns]


def read(links, kind, nodes=None):
    keys = sorted(
        {a for a, *_ in links} | {b for _, b, *_ in links if kind != "two_sided"} | set(nodes or ())
    )
    table = pd.DataFrame({"id": keys, "community": [key % 2 for key in keys]})
    return lpgraph.read(
        links, nodes=table, directed=kind == "directed" or None, two_sided=kind == "two_sided"
    )


def sample_links(spec):
    """Clustered and weighted, with a second component. Learned methods get more to learn from."""
    size = 120 if spec.method.learns else 24
    edges = [*nx.powerlaw_cluster_graph(size, 3, 0.6, seed=1).edges, (size, size + 1), (size + 1, size + 2)]
    random = np.random.default_rng(0)
    return [(*(edge if random.random() < 0.5 else edge[::-1]), random.uniform(0.5, 3)) for edge in edges]


@pytest.mark.parametrize(("spec", "kind"), CASES)
def test_the_verbs_agree(spec, kind):
    links, method = sample_links(spec), str(spec)
    graph = read(links, kind)
    lists = graph.predict(method=method, top_k=4)
    pairs = list(zip(lists.source, lists.target, strict=True))
    known = {(a, b) for a, b, _ in links} | {(b, a) for a, b, _ in links if kind == "undirected"}

    assert len(lists) and np.isfinite(lists.score).all()
    assert not known & set(pairs) and len(set(pairs)) == len(pairs)
    assert kind == "two_sided" or (lists.source != lists.target).all()
    in_order = lists.assign(order=-comparable(lists.score)).sort_values(["source", "order", "target"])
    assert in_order.index.is_monotonic_increasing
    assert list(lists["rank"]) == list(lists.groupby("source").cumcount() + 1)

    close = pytest.approx(list(lists.score), rel=1e-6, abs=1e-12)
    assert list(graph.score(pairs, method=method).score) == close
    if spec.symmetric(kind) and kind != "two_sided":
        assert list(graph.score([pair[::-1] for pair in pairs], method=method).score) == close

    source, target, score = lists.source[0], lists.target[0], lists.score[0]
    alone = graph.predict(source, method=method, top_k=4)
    pd.testing.assert_frame_equal(alone, lists[lists.source == source], rtol=1e-6)
    assert target not in set(graph.predict(source, method=method, exclude=[target]).target)
    assert list(graph.predict(source, method=method, among=[target]).target) == [target]

    evidence = graph.explain(source, target, method=method)
    assert np.isfinite(evidence.contribution).all()
    assert evidence.attrs["features"] or evidence.contribution.sum() == pytest.approx(
        score, rel=1e-6, abs=1e-12
    )

    best, weak = graph.top_links(3, method=method), graph.weak_links(3, method=method)
    assert len(best) == 3 and not known & set(zip(best.source, best.target, strict=True))
    assert len(weak) == 3 and known >= set(zip(weak.source, weak.target, strict=True))
    assert np.isfinite(weak.score).all()


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_rows_ignore_load_order_loops_and_threads(spec, monkeypatch):
    links, kind = sample_links(spec), spec.kinds[0]
    expected = read(links, kind).predict(method=str(spec))
    monkeypatch.setenv("LPGRAPH_THREADS", "1")
    graph = read([*reversed(links), (3, 3, 1.0)], kind)
    pd.testing.assert_frame_equal(graph.predict(method=str(spec)), expected, check_exact=True)

    scorer = graph._whole().scorer(Request(spec))
    ends = np.array([0, 1], np.int32), np.array([7, 9], np.int32)
    assert list(pickle.loads(pickle.dumps(scorer)).pairs(*ends)) == list(scorer.pairs(*ends))


@pytest.mark.parametrize(("spec", "kind"), UNTRAINED)
@pytest.mark.parametrize(
    "links",
    [
        pytest.param([(0, 0)], id="no links"),
        pytest.param([(0, 1), (1, 2), (3, 4)], id="path and pair"),
        pytest.param([(0, leaf) for leaf in range(1, 6)], id="star"),
        pytest.param([(a, b) for a in range(4) for b in range(4)], id="clique"),
    ],
)
def test_awkward_graphs_give_finite_scores(spec, kind, links):
    graph = read(links, kind, nodes=[0, 1, 9])
    assert np.isfinite(graph.predict(method=str(spec)).score).all()
    assert np.isfinite(
        graph.score(
            [(9, links[0][1]), (1, links[0][1] if kind == "two_sided" else 0)], method=str(spec)
        ).score
    ).all()
    assert list(graph.predict(9, method=str(spec)).columns) == ["source", "target", "score", "rank", "method"]


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_declaration(spec):
    assert Spec.of(str(spec)) == spec
    assert spec.method.summary.endswith(".") and spec.method.cost
    for parameter in spec.method.parameters.values():
        for value in parameter.grid:
            assert Spec.of(spec, **{parameter.name: value}).values[parameter.name] == parameter.check(value)
