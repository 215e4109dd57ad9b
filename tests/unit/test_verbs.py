"""The verbs of a Graph: options, awkward graphs and bad input."""

import pickle
import subprocess
import sys
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpgraph
from lpgraph import InputError, UnknownKeyError
from lpgraph.core.arrays import comparable

P3 = [("a", "z"), ("z", "b")]
P3_SCORES = {"common_neighbors": 1, "jaccard": 1, "adamic_adar": 1.442695, "resource_allocation": 0.5}


def rows(frame, *columns):
    return list(frame[list(columns or ("source", "target"))].itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def karate():
    return lpgraph.read(list(nx.karate_club_graph().edges))


@pytest.mark.parametrize("extra", [[], [("z", "z")], [("a", "a")], [("z", "a"), ("b", "z")], P3])
@pytest.mark.parametrize(("method", "score"), P3_SCORES.items())
def test_loops_and_repeats_change_nothing(extra, method, score):
    lists = lpgraph.read(P3 + extra).predict(method=method)
    assert rows(lists, "source", "target", "score") == [
        (*pair, pytest.approx(score)) for pair in ("ab", "ba")
    ]


@pytest.mark.parametrize("weight", [0, -1, np.nan, np.inf])
def test_a_bad_weight_stops_weighted_methods_only(weight):
    graph = lpgraph.read([("a", "z", 1.0), ("z", "b", weight)])
    assert list(graph.predict("a", method="resource_allocation").score) == [0.5]
    with pytest.raises(InputError, match="from 'z' to 'b'"):
        graph.predict("a")


def test_direction():
    graph = lpgraph.read([("a", "b"), ("b", "c")], directed=True)
    assert list(graph.score([("a", "c"), ("c", "a")], method="directed_common_neighbors").score) == [1, 0]
    assert rows(graph.predict("b", method="reciprocity")) == [("b", "a")]


def test_two_sides_may_share_keys():
    graph = lpgraph.read([(1, 1), (2, 1), (2, 2)], two_sided=True)
    assert rows(graph.predict(fallback="popularity")) == [(1, 2)]
    assert graph.score([(1, 1)]).score[0] > 0
    with pytest.raises(InputError, match=r"cannot cross.*similar_node_voting"):
        graph.predict(method="jaccard")


@pytest.mark.parametrize("keys", [(7, 1, 4), ("007", "NA", "1e3"), (-(2**63), 0, 2**63 - 1), (-3, -2, 0)])
def test_keys_come_back_in_their_type(keys):
    for a, z, b in permutations(keys):
        lists = lpgraph.read([(a, z), (z, b)]).predict(a)
        assert rows(lists) == [(a, b)] and type(lists.target.tolist()[0]) is type(b)


def test_an_empty_result_has_the_same_types():
    graph = lpgraph.read([*P3, ("e", "e")])
    assert graph.predict("e").empty and graph.predict([]).empty
    assert graph.predict("e").dtypes.equals(graph.predict("a").dtypes)


def test_filters_apply_before_the_cut():
    graph = lpgraph.read([("a", "y"), ("a", "z"), ("b", "y"), ("b", "z"), ("c", "z")])
    assert rows(graph.predict("a", top_k=1, exclude="b")) == [("a", "c")]
    assert rows(graph.predict("a", top_k=1, among=["c", "z", "gone"])) == [("a", "c")]
    assert graph.predict("a", among=[]).empty
    assert rows(graph.predict("a", method="common_neighbors", min_score=2)) == [("a", "b")]


@pytest.mark.parametrize("form", [list, set, iter, np.array, pd.Series, pd.Index, pd.array])
def test_filters_take_any_collection_of_keys(karate, form):
    lists = karate.predict(0, among=form([9, 33, 33, 16, 99]), exclude=form([16]))
    assert rows(lists) == [(0, 33), (0, 9)]


@pytest.mark.parametrize("keys", [[1, 2**63], [1, True], np.array([1.0]), np.array([[1, 2]])])
def test_a_filter_refuses_what_is_no_key(karate, keys):
    with pytest.raises(InputError, match="a key is a 64-bit integer or a string"):
        karate.predict(0, among=keys)


def test_sources_keep_their_order_once_each(karate):
    assert list(karate.predict([9, 2, 9, np.int32(5)], top_k=1).source) == [9, 2, 5]


def test_a_fallback_fills_short_lists_without_repeats():
    graph = lpgraph.read([*P3, ("c", "d"), ("c", "b"), ("e", "e")])
    lists = graph.predict(["a", "e"], top_k=3, fallback="popularity", exclude="d", min_score=0.1)
    assert rows(lists, "source", "target", "rank", "method") == [
        ("a", "b", 1, "resource_allocation"),
        ("a", "c", 2, "popularity"),
        ("a", "e", 3, "popularity"),
        ("e", "b", 1, "popularity"),
        ("e", "c", 2, "popularity"),
        ("e", "z", 3, "popularity"),
    ]


@pytest.mark.parametrize(
    "method", ["common_neighbors", "jaccard", "car_cn", "similar_node_voting", "popularity"]
)
@pytest.mark.parametrize("top_k", [1, 7, 40])
def test_a_short_list_starts_the_long_one_in_blocks_of_any_size(method, top_k, monkeypatch):
    links = list(nx.powerlaw_cluster_graph(300, 3, 0.5, seed=0).edges)
    whole = lpgraph.read(links).predict(method=method, top_k=10**9)
    monkeypatch.setattr(lpgraph.scoring.blocks, "SMALLEST_SHARE", 0)
    monkeypatch.setattr(lpgraph.scoring.blocks, "LONG_ARRAY", 0)
    cut = lpgraph.read(links).predict(method=method, top_k=top_k)
    pd.testing.assert_frame_equal(cut, whole[whole["rank"] <= top_k].reset_index(drop=True))


@pytest.mark.parametrize("method", ["jaccard", "lnb_cn", "similar_node_voting", "popularity"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("count", [1, 25, 5000])
def test_top_links_and_weak_links_sort_all_pairs(method, directed, count):
    links = list(nx.karate_club_graph().edges)
    graph = lpgraph.read(links, directed=directed)

    def in_order(pairs, sign):
        pairs = sorted({pair if directed else tuple(sorted(pair)) for pair in pairs})
        scores = graph.score(pairs, method=method).score.to_numpy()
        if not directed and method in ("similar_node_voting", "popularity"):
            scores = scores + graph.score([pair[::-1] for pair in pairs], method=method).score.to_numpy()
        return [pairs[row] for row in np.argsort(sign * comparable(scores), kind="stable")[:count]]

    assert rows(graph.top_links(count, method=method)) == in_order(
        rows(graph.predict(method=method, top_k=99)), -1
    )
    assert rows(graph.weak_links(count, method=method)) == in_order(links, 1)


@pytest.mark.parametrize("method", ["jaccard", "common_neighbors"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("count", [3, 60])
def test_top_links_breaks_ties_by_key_across_blocks(method, directed, count, monkeypatch):
    monkeypatch.setattr("lpgraph.scoring.blocks.SMALLEST_SHARE", 0)
    graph = lpgraph.read(list(nx.barabasi_albert_graph(600, 2, seed=0).edges), directed=directed)
    every = graph.predict(method=method, top_k=600).sort_values(["source", "target"])
    every = every if directed else every[every.source < every.target]
    best = every.iloc[np.argsort(-comparable(every.score), kind="stable")[:count]]
    assert rows(graph.top_links(count, method=method)) == rows(best)


def test_top_links_narrows_both_ends_of_an_undirected_pair(karate):
    assert not {2, 33} & set(np.ravel(rows(karate.top_links(exclude=[2, 33]))))
    assert rows(karate.top_links(among=[0, 1, 33])) == [(0, 33), (1, 33)]


def test_explain_lists_the_shared_neighbours():
    graph = lpgraph.read([("a", "y"), ("a", "z"), ("b", "y"), ("b", "z"), ("c", "z")])
    assert rows(graph.explain("a", "b"), "via", "contribution") == [("y", 1 / 2), ("z", pytest.approx(1 / 3))]
    assert list(graph.explain("a", "b", method="jaccard").contribution) == [0.5, 0.5]
    assert rows(graph.explain("y", "c", method="popularity"), "via", "contribution") == [(None, 1.0)]


def test_describe(karate):
    network = nx.karate_club_graph()
    clustering = [value for node, value in nx.clustering(network).items() if network.degree(node) > 1]
    expected = {"nodes": 34, "links": 78, "mean_degree": 156 / 34, "largest_degree": 17, "components": 1}
    assert karate.describe()[list(expected)].to_dict() == expected
    assert karate.describe().mean_clustering == pytest.approx(np.mean(clustering))
    assert lpgraph.read([(1, 2), (2, 1), (2, 3), (4, 5)], directed=True).describe().reciprocity == 0.5


def test_decay_adds_up_parallel_links():
    day = 86400
    times = [60 * day, 30 * day, 0, 60 * day, 61 * day]
    links = pd.DataFrame({"source": list("aaazb"), "target": list("zzzbc"), "time": times})
    graph = lpgraph.read(links, half_life="30d", as_of=60 * day)
    assert graph.score([("a", "b"), ("z", "c")], method="weighted_common_neighbors").score.tolist() == [
        2.75,
        0,
    ]
    with pytest.raises(InputError, match="as_of"):
        lpgraph.read(links, half_life="1d").predict()


def test_a_hub_of_100000_is_no_trouble_for_one_node():
    graph = lpgraph.read(pd.DataFrame({"source": 0, "target": np.arange(1, 100_001)}))
    assert list(graph.predict(5, top_k=3).target) == [1, 2, 3]
    assert graph.predict(max_intermediate_degree=1000).empty


def test_a_graph_survives_pickling_and_its_matrix_is_a_copy(karate):
    karate.adjacency.data[:] = 0
    copy = pickle.loads(pickle.dumps(karate))
    assert copy.adjacency.sum() == 156 and list(copy.keys) == list(range(34))
    pd.testing.assert_frame_equal(copy.predict(), karate.predict())


def test_a_dry_run_estimates(karate):
    (estimate,) = karate.predict(dry_run=True).itertuples()
    assert estimate.sources == 34 and estimate.seconds > 0 and estimate.memory_gb > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: graph.score([(1, 1)]), "itself"),
        (lambda graph: graph.explain(1, 1), "itself"),
        (lambda graph: graph.score([1, 2]), "pairs are"),
        (lambda graph: graph.score([(1, 2)], top_k=3), "top_k is an option of predict"),
        (lambda graph: graph.predict(1.5), "integer or a string"),
        (lambda graph: graph.predict(True), "integer or a string"),
        (lambda graph: graph.predict(1, top_k=0), "top_k must be"),
        (lambda graph: graph.predict(1, min_score=np.nan), "min_score must be"),
        (lambda graph: graph.predict(1, engine="cypher"), "in memory"),
        (lambda graph: graph.predict(1, method="adamic_addar"), "did you mean 'adamic_adar'"),
        (lambda graph: graph.predict(1, topk=3), "topk"),
        (lambda graph: graph.predict(1, method="reciprocity"), "directed"),
        (lambda graph: graph.predict(1, method="same_community"), "node property 'community'"),
        (lambda graph: graph.predict(1, method="popularity", max_intermediate_degree=9), "not popularity"),
        (lambda graph: graph.top_links(-1), "count must be"),
    ],
)
def test_bad_input_names_the_cause(karate, call, message):
    with pytest.raises(InputError, match=message):
        call(karate)


@pytest.mark.parametrize("key", [34, -1, 2**63 - 1, -(2**63), "1"])
def test_an_unknown_key_is_an_error(karate, key):
    with pytest.raises(UnknownKeyError, match=repr(key)):
        karate.predict([1, key])
    with pytest.raises(UnknownKeyError, match=repr(key)):
        karate.score([(0, 2), (1, key)])


def test_importing_loads_no_heavy_library():
    code = "import sys, lpgraph; lpgraph.methods(); lpgraph.connect; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numba", "sklearn", "matplotlib", "cma"} & set(loaded.split())
