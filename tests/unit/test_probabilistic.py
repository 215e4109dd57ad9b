"""The models of how a network came about, and matrix factorization."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import lpgraph
from lpgraph.core.keys import Keys, Side
from lpgraph.core.links import Links
from lpgraph.core.topology import Topology, pattern
from tests import worked


@pytest.mark.parametrize(
    ("method", "exact"),
    [
        ("hierarchical_structure", (0.369627, 0.157499, 0.35348)),
        ("stochastic_block_model", (0.472432, 0.335606, 0.387782)),
    ],
)
def test_samplers_approach_the_sum_over_all_states(method, exact):
    scores = worked.undirected().score(worked.PAIRS, method=method, samples=20_000)
    assert list(scores.score) == pytest.approx(exact, abs=0.02)
    assert "20,000" in scores.attrs["approximate"]


def test_worked_values():
    graph = worked.undirected()
    assert list(expit(graph.score(worked.PAIRS, method="cycle_formation").score)) == worked.close_to(
        (0.572999, 0.441176, 0.639676)
    )
    assert list(graph.score(worked.PAIRS, method="local_cooccurrence").score) == worked.close_to(
        (0.0731096, 0.025641, 0.0533844)
    )


@pytest.mark.parametrize("order", [2, 3, 4])
def test_cycle_log_odds_are_linear_in_the_path_counts(order):
    network = nx.gnm_random_graph(11, 20, seed=order)
    graph, pairs = lpgraph.read(network), list(combinations(network, 2))
    lengths = [
        [len(path) - 1 for path in nx.all_simple_paths(network, *pair, cutoff=order)] for pair in pairs
    ]
    counts = np.array([[1, *(each.count(length) for length in range(2, order + 1))] for each in lengths])
    scores = graph.score(pairs, method="cycle_formation", order=order).score
    amounts = np.linalg.lstsq(counts, scores)[0]
    assert list(counts @ amounts) == pytest.approx(list(scores))
    assert expit(amounts[0]) == pytest.approx(nx.density(network))
    assert expit(amounts[:2].sum()) == pytest.approx(nx.transitivity(network))
    lists = graph.predict(method="cycle_formation", order=order)
    assert list(graph.score(lists, method="cycle_formation", order=order).score) == pytest.approx(
        list(lists.score)
    )


def test_cooccurrence_reads_the_events():
    """0 and 2 meet only through 1, so they are independent given 1: P = (2/5 * 1/5) / (3/5)."""
    events = [(0, 1, 3), (0, 1), (1, 2), (3, 4), (3, 4)]
    ends = np.array([pair for event in events for pair in combinations(event, 2)]).T
    rows = np.repeat(np.arange(5), list(map(len, events)))
    topology = Topology.of(5, Links(*ends), events=pattern(5, rows, np.concatenate(events)))
    graph = lpgraph.Graph(topology, Keys(side := Side(np.arange(5)), side))
    score = graph.score([(0, 2)], method="local_cooccurrence", neighborhood_size=3).score[0]
    assert score == pytest.approx(2 / 15)


def planted(directed=False):
    """Four dense groups, a tenth of whose links are withheld, and as many pairs across groups."""
    network = nx.planted_partition_graph(4, 20, 0.5, 0.01, seed=0, directed=directed)
    withheld = [(a, b) for a, b in network.edges if a // 20 == b // 20][::10]
    network.remove_edges_from(withheld)
    across = [(a, (b + 20) % 80) for a, b in withheld if not network.has_edge(a, (b + 20) % 80)]
    nodes = pd.DataFrame(
        {"id": range(80), "team": [f"t{node // 20}" for node in range(80)], "age": range(80)}
    )
    return lpgraph.read(list(network.edges), nodes=nodes, directed=directed), withheld, across


@pytest.mark.parametrize(
    ("method", "directed"),
    [
        ("hierarchical_structure(samples=200)", False),
        ("stochastic_block_model(samples=100, burn_in=50)", False),
        ("local_cooccurrence", False),
        ("matrix_factorization(rank=4)", False),
        ("matrix_factorization(rank=4)", True),
        ("matrix_factorization(rank=4, loss=ranking)", False),
        ("matrix_factorization(rank=1, epochs=5, features=[team, age])", False),
        ("matrix_factorization(rank=1, epochs=5, features=[team])", True),
        ("matrix_factorization(rank=1, epochs=10, methods=[common_neighbors])", False),
    ],
)
def test_withheld_links_of_a_planted_structure_score_high(method, directed):
    graph, withheld, across = planted(directed)
    linked, unlinked = (graph.score(pairs, method=method).score.to_numpy() for pairs in (withheld, across))
    # local_cooccurrence, the weakest, gets 0.88 to 0.98 as the drawn graph varies.
    assert (linked[:, None] > unlinked).mean() > 0.85


def test_factorization_explains_its_log_odds():
    graph, withheld, _ = planted()
    method = "matrix_factorization(epochs=2, features=[team], methods=[jaccard])"
    evidence = graph.explain(*withheld[0], method=method)
    assert {"latent features", "node properties", "jaccard"} <= set(evidence.via)
    scores = graph.score([withheld[0], withheld[0][::-1]], method=method).score
    assert list(scores) == pytest.approx([expit(evidence.contribution.sum())] * 2)


def test_a_tiny_network_is_too_small_to_factorize():
    with pytest.raises(lpgraph.InputError, match="too small to learn from"):
        worked.undirected().predict(method="matrix_factorization")


@pytest.mark.parametrize(
    "method", ["hierarchical_structure", "stochastic_block_model", "cycle_formation(order=4)"]
)
def test_a_large_network_is_refused_at_once(method):
    path = pd.DataFrame({"source": np.arange(300_000), "target": np.arange(300_000) + 1})
    with pytest.raises(lpgraph.TooLargeError, match="use "):
        lpgraph.read(path).predict(0, method=method)
