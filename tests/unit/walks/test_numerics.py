"""Accuracy far from the source, ties, independence of the company and the threads, and approximations."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpgraph
from lpgraph.core import spectrum
from lpgraph.scoring.shapes import columns, dense, laplacian, stepping
from tests.unit.walks import naive

SOLVED = [
    "katz",
    "global_lhn",
    "random_walk_restart",
    "flow_propagation",
    "max_entropy_random_walk",
    "random_forest_kernel",
    "linear_optimization",
]
ITERATED = [*SOLVED, "random_walk", "simrank", "blondel"]


def clustered(size=150):
    return lpgraph.read(nx.powerlaw_cluster_graph(size, 3, 0.5, seed=1))


def test_far_pairs_have_their_tiny_scores():
    found = lpgraph.read(nx.path_graph(80)).predict(0, method="katz", top_k=78)
    assert list(found.target) == list(range(2, 80))
    walks = [
        sum(_walks_from_an_end(d, d + extra) * 0.001 ** (d + extra) for extra in (0, 2, 4, 6))
        for d in range(2, 70)
    ]
    np.testing.assert_allclose(found.score[:68], walks, rtol=1e-10)


def _walks_from_an_end(distance, length):
    back = (length - distance) // 2
    return math.comb(length, back) * (distance + 1) / (length - back + 1)


@pytest.mark.parametrize("method", SOLVED[2:6])
def test_a_far_pair_is_exact_beside_a_dense_core(method):
    network = nx.lollipop_graph(12, 12)
    graph, wanted = lpgraph.read(network), getattr(naive, method)(nx.to_numpy_array(network))[0, 23]
    assert graph.score([(0, 23)], method=method).score[0] == pytest.approx(wanted, rel=1e-4, abs=0)
    listed = graph.predict(0, method=method, among=[23]).score[0]
    assert listed == pytest.approx(graph.score([(23, 0)], method=method).score[0], rel=1e-10, abs=0)


def test_centralities_below_the_smallest_number_give_finite_scores():
    found = lpgraph.read(nx.lollipop_graph(40, 260)).predict([0, 150, 299], method="max_entropy_random_walk")
    assert len(found) == 30
    assert found.score.between(0, 1, inclusive="neither").all()


@pytest.mark.parametrize("method", [*ITERATED, "wtf_salsa", "katz(approximate=true)", "average_commute_time"])
def test_twins_are_listed_by_key(method):
    network, twins = nx.powerlaw_cluster_graph(60, 2, 0.5, seed=2), list(range(60, 68))
    network.add_edges_from((twin, other) for twin in twins for other in (3, 11, 25, *twins))
    found = lpgraph.read(network).predict(range(0, 60, 2), method=method, among=twins)
    assert len(found)
    assert all(list(targets) == twins for _, targets in found.groupby("source").target)


@pytest.mark.parametrize(
    "method", [*ITERATED, "wtf_salsa(circle=20)", "random_walk_restart(approximate=true)", "local_path"]
)
def test_a_source_alone_gets_the_same_bits(method, monkeypatch):
    together = clustered().predict(range(40), method=method)
    monkeypatch.setattr(columns, "ARCS_PER_PART", 100)
    monkeypatch.setenv("LPGRAPH_THREADS", "3")
    alone = clustered().predict(37, method=method)
    pd.testing.assert_frame_equal(
        alone, together[together.source == 37].reset_index(drop=True), check_exact=True
    )


@pytest.mark.parametrize("method", ["laplacian_pseudoinverse", "ease", "structural_perturbation(runs=3)"])
def test_dense_methods_ignore_the_thread_count(method, monkeypatch):
    monkeypatch.setattr(dense, "TILE", 32)
    found = []
    for threads in "13":
        monkeypatch.setenv("LPGRAPH_THREADS", threads)
        found.append(clustered().predict(method=method))
    pd.testing.assert_frame_equal(*found, check_exact=True)


def test_inverse_by_tiles():
    half = np.random.default_rng(0).normal(size=(600, 601))
    matrix = half @ half.T
    dense.invert(inverse := matrix.copy())
    np.testing.assert_allclose(inverse @ matrix, np.eye(600), atol=1e-10)


def test_a_penalty_that_rounding_loses_is_refused():
    twins = lpgraph.read([(0, 1), (0, 2)])._in_memory.graph
    with pytest.raises(lpgraph.InputError, match="l2=1e-30 is lost in rounding"):
        dense.Ease(twins, 1e-30)


@pytest.mark.parametrize("method", ["laplacian_pseudoinverse", "average_commute_time"])
def test_past_the_dense_limit_pairs_and_shortlists_stay_exact(method, monkeypatch):
    network = nx.disjoint_union(nx.powerlaw_cluster_graph(60, 2, 0.5, seed=2), nx.path_graph(4))
    wanted = getattr(naive, method)(nx.to_numpy_array(network))
    monkeypatch.setattr(laplacian, "MOST_DENSE_NODES", 10)
    graph = lpgraph.read(network)
    for found in (
        graph.score([(0, 50), (3, 61), (60, 63)], method=method),
        graph.predict([5, 60], method=method, shortlist=20),
    ):
        assert len(found) >= 3
        np.testing.assert_allclose(found.score, wanted[found.source, found.target], rtol=1e-8)


@pytest.mark.parametrize(
    ("method", "least"),
    [
        ("katz", 0.95),
        ("random_walk_restart", 0.9),
        ("flow_propagation", 0.85),
        ("global_lhn", 0.85),
        ("random_forest_kernel", 0.5),
        ("simrank", 0.9),
        ("blondel", 0.95),
        ("laplacian_pseudoinverse", 0.7),
        ("average_commute_time", 0.9),
        ("wtf_salsa(circle=30)", 0.8),
        ("structural_perturbation(runs=2, rank=490)", 0.9),
    ],
)
def test_an_approximation_says_so_and_finds_most_of_the_list(method, least):
    graph, nodes = clustered(500), range(0, 500, 10)
    exact, rough = (graph.predict(nodes, method=method, approximate=flag) for flag in (False, True))
    assert exact.attrs["approximate"] is None
    assert rough.attrs["approximate"]
    assert len(exact.merge(rough, on=["source", "target"])) >= least * len(exact)
    scored = graph.score(rough[["source", "target"]], method=method, approximate=True)
    np.testing.assert_allclose(scored.score, rough.score, rtol=1e-9)
    evidence = graph.explain(rough.source[0], rough.target[0], method=method, approximate=True)
    assert evidence.contribution.sum() == pytest.approx(rough.score[0])


def test_an_estimated_norm_is_close_and_declared(monkeypatch):
    exact = clustered().predict(0, method="blondel")
    monkeypatch.setattr(stepping, "NORM_SECONDS", 0)
    estimated = clustered().predict(0, method="blondel")
    assert "norm" in estimated.attrs["approximate"]
    np.testing.assert_allclose(estimated.score, exact.score, rtol=1e-4)


def test_sparse_eigenpairs_are_the_largest_in_absolute_value():
    graph = clustered(600)
    matrix, topology = graph.adjacency.toarray(), graph._in_memory.graph
    values, vectors = spectrum.eigenpairs(topology, 12)
    np.testing.assert_allclose(values, sorted(np.linalg.eigvalsh(matrix), key=abs, reverse=True)[:12])
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-10)
    assert spectrum.largest_eigenvalue(topology) == pytest.approx(values[0], rel=1e-13)


@pytest.mark.parametrize(
    "method",
    [
        "random_walk_restart",
        "flow_propagation",
        "max_entropy_random_walk",
        "laplacian_pseudoinverse",
        "propflow",
        "superposed_random_walk",
    ],
)
@pytest.mark.parametrize("unit", [1e-250, 1e100])
def test_the_unit_of_weights_does_not_matter(method, unit):
    links = nx.to_pandas_edgelist(nx.karate_club_graph())
    plain, scaled = (
        lpgraph.read(links.assign(weight=links.weight * factor)).score(
            [(0, 33), (16, 25), (4, 5)], method=method, weighted=True
        )
        for factor in (1.0, unit)
    )
    np.testing.assert_allclose(scaled.score, plain.score, rtol=1e-9)
