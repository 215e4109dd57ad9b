"""The kernels against the definitions, and against networkx, on seeded random graphs."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpgraph
from lpgraph.core.arrays import comparable
from lpgraph.scoring.shapes import voting
from tests.unit import naive


def decorated(graph, seed):
    random = np.random.default_rng(seed)
    for _, _, data in graph.edges(data=True):
        data["weight"] = random.uniform(0.2, 4)
    for _, data in graph.nodes(data=True):
        data["community"] = [None, "a", "b"][random.integers(3)]
    return graph


def with_hub(seed):
    """A hub's row is searched, not scanned, and its neighbours fill more than one word of bits."""
    graph = nx.gnm_random_graph(90, 70, seed=seed)
    graph.add_edges_from((45, other) for other in range(80) if other != 45)
    graph.add_edges_from((7, other) for other in range(10, 90, 2))
    return graph


def assert_lists(lists, scores, top_k):
    """`scores` holds every candidate."""
    table = pd.DataFrame(
        [(*pair, score) for pair, score in scores.items()], columns=["source", "target", "score"]
    )
    table["order"] = -comparable(table.score.astype(float).round(12))
    expected = table.sort_values(["source", "order", "target"]).groupby("source").head(top_k)
    assert list(lists.source) == list(expected.source)
    assert list(lists.score) == pytest.approx(list(expected.score), abs=1e-9)
    assert list(lists.score) == pytest.approx(
        [scores[pair] for pair in zip(lists.source, lists.target, strict=True)]
    )


@pytest.mark.parametrize(
    "network",
    [
        *(nx.gnp_random_graph(14, 0.15 * seed, seed=seed) for seed in range(1, 6)),
        nx.complete_graph(5),
        with_hub(0),
    ],
)
def test_local_methods_follow_their_definitions(network):
    graph = lpgraph.read(decorated(network, 0))
    sources = [node for node in network if len(network) < 20 or node in (3, 7, 45, 85)]
    pairs = [(x, y) for x in sources for y in network if x != y]
    expected = pd.DataFrame([naive.local_scores(network, x, y) for x, y in pairs])
    open_pair = [y not in network[x] and bool(set(network[x]) & set(network[y])) for x, y in pairs]
    for method, scores in expected.items():
        assert list(graph.score(pairs, method=method).score) == pytest.approx(list(scores), abs=1e-9), method
        candidates = {pair: score for pair, score, kept in zip(pairs, scores, open_pair, strict=True) if kept}
        assert_lists(graph.predict(sources, method=method, top_k=5), candidates, 5)


@pytest.mark.parametrize(
    ("method", "peer"),
    [
        ("adamic_adar", nx.adamic_adar_index),
        ("jaccard", nx.jaccard_coefficient),
        ("resource_allocation", nx.resource_allocation_index),
        ("preferential_attachment", nx.preferential_attachment),
        ("cn_soundarajan_hopcroft", nx.cn_soundarajan_hopcroft),
        ("ra_soundarajan_hopcroft", nx.ra_index_soundarajan_hopcroft),
        ("within_inter_cluster", nx.within_inter_cluster),
    ],
)
def test_networkx_agrees(method, peer):
    network = nx.karate_club_graph()
    nx.set_node_attributes(network, dict(network.nodes(data="club")), "community")
    pairs = list(combinations(network, 2))
    expected = [score for _, _, score in peer(network, pairs)]
    assert list(lpgraph.read(network).score(pairs, method=method).score) == pytest.approx(expected)


@pytest.mark.parametrize("vote", ["uniform", "inverse_degree", "cosine", "pearson"])
@pytest.mark.parametrize(
    ("seed", "max_followers", "mix"), [(0, 1000, (1, 1, 1)), (1, 3, (0.5, 0, 0.2)), (2, 1, (0, 0.3, 1))]
)
def test_voting_follows_its_definition(vote, seed, max_followers, mix):
    network = nx.gnm_random_graph(150, 200, seed=seed, directed=True)
    network.add_edges_from((fan, 0) for fan in range(1, 150))
    decorated(network, seed)
    expected = {
        (u, y): score
        for u in network
        for y, score in naive.voting_scores(network, u, vote, mix, max_followers, seed).items()
    }
    parameters = dict(
        zip(("alpha", "beta", "gamma"), mix, strict=True), max_followers=max_followers, seed=seed
    )
    graph = lpgraph.read(network)
    lists = graph.predict(vote=vote, top_k=150, **parameters)
    assert_lists(lists, expected, 150)
    assert bool(lists.attrs["approximate"]) == (max_followers < 149)
    assert list(graph.score(list(expected), vote=vote, **parameters).score) == pytest.approx(
        list(expected.values())
    )


@pytest.mark.parametrize("method", ["resource_allocation", "car_cn"])
def test_skipping_hubs_drops_their_paths_and_says_so(method):
    network = with_hub(1)
    lists = lpgraph.read(network).predict(method=method, max_intermediate_degree=30)
    expected = {}
    for x, y in nx.non_edges(network):
        if common := [z for z in nx.common_neighbors(network, x, y) if network.degree(z) <= 30]:
            car = len(common) + network.subgraph(common).number_of_edges()
            expected[x, y] = expected[y, x] = (
                car if method == "car_cn" else sum(1 / network.degree(z) for z in common)
            )
    assert_lists(lists, expected, 10)
    assert "30" in lists.attrs["approximate"]


@pytest.mark.parametrize("vote", ["cosine", "pearson", "uniform"])
@pytest.mark.parametrize(
    "options",
    [{}, {"top_k": 1}, {"top_k": 40}, {"min_score": 3}, {"among": range(0, 900, 3)}, {"weighted": False}],
)
def test_ruling_out_rarely_followed_targets_changes_no_vote(vote, options, monkeypatch):
    random = np.random.default_rng(0)
    links = pd.DataFrame(
        {
            "source": random.integers(900, size=9000),
            "target": (900 * random.random(9000) ** 4).astype(int) * 7 % 900,
            "weight": random.uniform(0.8, 1.2, 9000),
        }
    )
    options = {"vote": vote, "max_followers": 60, **options}
    every_vote = lpgraph.read(links, directed=True).predict(**options)
    monkeypatch.setattr(voting, "CACHED_NODES", 0)
    assert len(every_vote)
    pd.testing.assert_frame_equal(lpgraph.read(links, directed=True).predict(**options), every_vote)
