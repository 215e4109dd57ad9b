"""The preprocessing methods, against dense algebra and against their base on the changed network."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import lpgraph
from tests import worked

NETWORK = nx.powerlaw_cluster_graph(30, 3, 0.4, seed=3)
PAIRS = list(combinations(range(30), 2))


def scores(network, method):
    return list(lpgraph.read(network).score(PAIRS, method=method).score)


def rebuilt(transform):
    values, vectors = np.linalg.eigh(nx.to_numpy_array(NETWORK, range(30)))
    kept = np.argsort(-abs(values))[:6]
    return (vectors[:, kept] * transform(values[kept]) @ vectors[:, kept].T)[tuple(np.transpose(PAIRS))]


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("low_rank(rank=2)", (0.313748, -0.104346, 0.636443)),
        ("unseen_bigrams(size=3)", (2, 0, 2)),
        ("filtering(fraction=0.4)", (1, 0, 0)),
    ],
)
def test_worked_values(method, expected):
    assert list(worked.undirected().score(worked.PAIRS, method=method).score) == worked.close_to(expected)


@pytest.mark.parametrize(
    ("mode", "transform"),
    [("entry", lambda v: v), ("common_neighbors", np.square), ("katz, beta=0.05", lambda v: v / (20 - v))],
)
def test_low_rank_modes(mode, transform):
    assert scores(NETWORK, f"low_rank(rank=6, mode={mode})") == pytest.approx(
        list(rebuilt(transform)), abs=1e-9
    )


def test_low_rank_runs_any_base_on_the_rebuilt_graph():
    changed = nx.empty_graph(30)
    changed.add_edges_from(PAIRS[row] for row in np.argsort(-rebuilt(lambda v: v))[: len(NETWORK.edges)])
    method = "low_rank(rank=6, base=adamic_adar, mode=graph)"
    assert scores(NETWORK, method) == pytest.approx(scores(changed, "adamic_adar"))
    lists = lpgraph.read(NETWORK).predict(method=method, top_k=30)
    suggested = set(zip(lists.source, lists.target, strict=True))
    assert suggested & set(changed.edges) and not suggested & set(NETWORK.edges)


@pytest.mark.parametrize(
    ("base", "then"), [("jaccard", "katz"), ("random_walk_restart", "resource_allocation")]
)
def test_filtering_runs_on_what_is_left(base, then):
    links = sorted(tuple(sorted(edge)) for edge in NETWORK.edges)
    order = np.argsort(lpgraph.read(NETWORK).score(links, method=base).score.round(12), kind="stable")
    changed = NETWORK.copy()
    changed.remove_edges_from(links[row] for row in order[: len(links) // 5])
    assert scores(NETWORK, f"filtering({base}, fraction=0.2, then={then})") == pytest.approx(
        scores(changed, then)
    )


@pytest.mark.parametrize("base", ["adamic_adar", "negated_shortest_path"])
def test_unseen_bigrams_count_the_links_of_similar_nodes(base):
    alike = np.full((30, 30), -np.inf)
    for (x, y), score in zip(PAIRS, scores(NETWORK, base), strict=True):
        alike[x, y] = alike[y, x] = round(score, 12) if score else -np.inf
    similar = np.argsort(-alike, axis=1, kind="stable")[:, :4]
    expected = [sum(NETWORK.has_edge(z, y) for z in similar[x]) for x, y in PAIRS]
    assert scores(NETWORK, f"unseen_bigrams({base}, size=4)") == expected


def test_a_parameter_of_another_mode_is_refused():
    with pytest.raises(lpgraph.InputError, match="mode=graph"):
        worked.undirected().predict(method="low_rank(base=jaccard)")
