"""Awkward graphs, and what is refused."""

import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpgraph
from lpgraph.core.errors import InputError, LpgraphError, TooLargeError
from lpgraph.scoring.method import all_methods
from lpgraph.scoring.shapes import solve

FAMILY = [method for method in all_methods().values() if method.family in ("paths", "walks", "spectral")]
METHODS = [method.name for method in FAMILY]
METHODS += [f"{method.name}(approximate=true)" for method in FAMILY if "approximate" in method.parameters]
P3 = [("a", "z"), ("z", "b")]


@pytest.fixture(scope="module")
def chain():
    return lpgraph.read(pd.DataFrame({"source": np.arange(99_999), "target": np.arange(1, 100_000)}))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", [*METHODS, "blondel(iterations=none)"])
def test_components_and_isolated_nodes(method):
    nodes = pd.DataFrame({"id": list("abcdez")})
    graph = lpgraph.read([*P3, ("c", "d")], nodes=nodes)
    found = graph.predict(method=method)
    assert np.isfinite(found.score).all()
    if "perturbation" not in method:
        assert set(found.source + found.target) <= {"ab", "ba"}
        apart = graph.score([("a", "c"), ("e", "a"), ("a", "e")], method=method).score
        assert list(apart) == [-6 if method == "negated_shortest_path" else 0] * 3
    assert graph.predict([], method=method).empty
    assert graph.explain("e", "a", method=method).via.isna().all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", [*METHODS, "blondel(iterations=none)"])
def test_no_links(method):
    graph = lpgraph.read(nx.empty_graph(5))
    assert graph.score([(0, 1)], method=method).score[0] == (-5 if method == "negated_shortest_path" else 0)
    assert not graph.predict(method=method).score.any()


@pytest.mark.parametrize(
    ("method", "way_out"),
    [
        ("laplacian_pseudoinverse", "approximate=True"),
        ("average_commute_time", "shortlist"),
        ("simrank", "approximate=True"),
        ("structural_perturbation", "approximate=True"),
        ("ease", "linear_optimization"),
    ],
)
def test_a_dense_method_on_a_long_chain_is_refused_before_allocating(chain, method, way_out):
    lpgraph.read(P3).predict(method=method)
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError, match=way_out):
            chain.predict(7, method=method)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_exact_lists_that_would_take_hours_are_refused():
    graph = lpgraph.read(pd.DataFrame({"source": np.arange(399_999), "target": np.arange(1, 400_000)}))
    for verb in (graph.predict, graph.top_links, graph.weak_links):
        with pytest.raises(TooLargeError, match=r"hours.*approximate=True"):
            verb(method="random_walk_restart")
    assert list(graph.predict(0, method="random_walk_restart", top_k=3).target) == [2, 3, 4]


def test_a_diverging_beta_is_told_the_limit():
    with pytest.raises(InputError, match=r"below 0\.707107"):
        lpgraph.read(P3).predict("a", method="katz", beta=1)


def test_the_default_beta_never_diverges():
    graph = lpgraph.read([(*link, 5000.0) for link in P3])
    assert graph.score([("a", "b")], method="katz", weighted=True).score[0] == pytest.approx(1 / 6)


def test_a_solver_that_does_not_converge_raises(monkeypatch):
    monkeypatch.setattr(solve, "MOST_STEPS", 20)
    with pytest.raises(LpgraphError, match="did not converge"):
        lpgraph.read(nx.path_graph(200)).predict(0, method="random_walk_restart(alpha=0.999)")


def test_weights_that_would_give_nonsense_are_refused():
    with pytest.raises(InputError, match="too large"):
        lpgraph.read([(*link, 1e200) for link in P3]).predict(method="local_path", weighted=True)
    bridged = [(1, 2, 1.0), (2, 3, 1e-30), (3, 4, 1.0)]
    with pytest.raises(LpgraphError, match="differ too much"):
        lpgraph.read(bridged).predict(method="average_commute_time", weighted=True)


@pytest.mark.parametrize("method", ["l3", "ora_cni", "ch2_l3"])
def test_a_follower_is_listed_by_its_paths_not_its_walks(method):
    graph = lpgraph.read([(2, 1), (1, 3), (3, 4), (4, 2), (2, 5), (6, 1)], directed=True)
    found = graph.predict(1, method=method)
    assert 2 in set(found.target)
    assert 6 not in set(found.target)
    np.testing.assert_allclose(found.score, graph.score(found[["source", "target"]], method=method).score)


def test_many_paths_are_explained_by_neighbour():
    graph = lpgraph.read(nx.complete_multipartite_graph(15, 15))
    evidence = graph.explain(0, 1, method="local_path(max_length=4)")
    assert sorted(evidence.via) == list(range(15, 30))
    assert sorted(graph.explain(0, 15, method="l3").via) == list(range(1, 15))
    assert list(lpgraph.read(nx.path_graph(4)).explain(0, 3, method="l3").via) == [(1, 2)]
