import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from lpgraph.core.errors import InputError, TooLargeError, UnknownKeyError
from lpgraph.store import export_links, export_nodes
from lpgraph.store.definition import Definition
from lpgraph.store.export import export
from lpgraph.store.queries import quote

pytestmark = [pytest.mark.cypher, pytest.mark.usefixtures("empty")]

P3 = "CREATE (a:N {id: 'a'})-[:T {w: 1, at: 0}]->(z:N {id: 'z'})-[r:T {w: 1, at: 0}]->(b:N {id: 'b'})"
P3_PAIRS = {("a", "z"), ("z", "a"), ("b", "z"), ("z", "b")}
RING = """
    UNWIND range(0, $size - 1) AS id CREATE (n:N {id: id})
    WITH collect(n) AS ring UNWIND range(0, $size - 1) AS id
    WITH ring[id - 1] AS a, ring[id] AS b CREATE (a)-[:T {w: 1}]->(b)
"""


def network(**fields):
    return Definition.of(**{"label": "N", "relationship": "T"} | fields)


def pairs(matrix, keys):
    return {(keys.key(a), keys.key(b)) for a, b in zip(*matrix.nonzero(), strict=True)}


@pytest.mark.parametrize(
    "extra",
    ["(z)-[:T]->(z)", "(a)-[:T]->(a)", "(z)-[:T]->(a)", "(a)-[:T]->(z)", "(b)-[:U]->(z)", "(a)-[:T]->(:X)"],
)
def test_loops_copies_and_strangers_change_nothing(extra, connection, run):
    run(f"{P3}, {extra}")
    graph, keys = export(connection, network(relationship=["T", "U"]))
    assert pairs(graph.arcs, keys) == P3_PAIRS


@pytest.mark.parametrize("weight", [0, -1, float("nan"), float("inf"), "heavy", None, [1], True])
def test_a_bad_weight_is_named_and_its_link_stays(weight, connection, run):
    run(f"{P3} SET r.w = $weight", weight=weight)
    graph, keys = export(connection, network(weight="w"))
    assert pairs(graph.arcs, keys) == P3_PAIRS
    assert "from 'z' to 'b' has no finite, positive weight" in graph.weight_fault


@pytest.mark.parametrize("at", [None, "yesterday", float("nan")])
def test_decay_names_a_link_without_a_time(at, connection, run):
    run(f"{P3} SET r.at = $at", at=at)
    graph, keys = export(connection, network(time="at", half_life="1d", as_of=10))
    assert pairs(graph.arcs, keys) == P3_PAIRS
    assert "from 'z' to 'b' has no time" in graph.weight_fault


def test_decay_runs_to_now_by_default(connection, run):
    run(f"{P3} SET r.at = datetime() + duration('P1D') CREATE (a)-[:T {{at: datetime()}}]->(z)")
    graph, keys = export(connection, network(time="at", half_life="1d"))
    assert pairs(graph.arcs, keys) == {("a", "z"), ("z", "a")}
    assert graph.weight_fault is None and graph.decay.as_of == pytest.approx(time.time(), abs=600)


@pytest.mark.parametrize("given", [[7, 1, 2**63 - 1, -4], ["007", "NA", "1e3", "", "😀", "\uffff"]])
def test_keys_keep_their_type_and_come_in_cyphers_order(given, connection, run):
    run("UNWIND $keys AS key CREATE (:N {id: key})", keys=given)
    in_cypher = [row["key"] for row in run("MATCH (n:N) RETURN n.id AS key ORDER BY key")]
    assert export(connection, network())[1].sources.keys.tolist() == sorted(given) == in_cypher


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ([1, 2, 1], "several nodes have 1 as 'id' of 'N'"),
        (["x", "x"], "several nodes have 'x'"),
        ([1, "1"], "all integers or all strings, but has '1' and 1"),
        ([1.5], "but has 1.5"),
        ([False], "but has False"),
        ([[1, 2]], r"but has \[1, 2\]"),
    ],
)
def test_a_bad_key_is_named(keys, message, connection, run):
    run("UNWIND $keys AS key CREATE (:N {id: key})", keys=keys)
    with pytest.raises(InputError, match=message):
        export(connection, network())


def test_a_network_with_no_nodes_is_empty(connection):
    for fields in ({}, {"through": "P", "link_where": {"x": 1}}, {"target_label": "M", "weight": "w"}):
        graph, keys = export(connection, network(**fields))
        assert graph.size == len(keys.sources) == 0


@pytest.mark.parametrize("name", ["a b", "a-b", "é", "a`b", "a'\"b", "x`) DETACH DELETE (n) //"])
def test_names_never_change_what_a_query_does(name, connection, run):
    q = quote(name)
    link = f"-[:{q} {{{q}: 2}}]->"
    run(f"CREATE (:{q} {{{q}: 'a'}}){link}(:{q} {{{q}: 'z'}}){link}(:{q} {{{q}: 'b'}})")
    filters = {"where": {name: ["a", "b", "z", name]}, "link_where": {name: 2}}
    definition = Definition.of(label=name, relationship=name, key=name, weight=name, **filters)
    for part in ({}, {"around": ["z"], "hops": 1}):
        graph, keys = export(connection, definition, columns=[name], **part)
        assert pairs(graph.arcs, keys) == P3_PAIRS and graph.links.weights.tolist() == [2, 2]


@pytest.mark.parametrize(
    ("extra", "fields"),
    [
        ("(b)-[:BLOCKS]->(a)", {"exclude_types": "BLOCKS"}),
        ("(b)-[:T {w: 0}]->(a)", {"link_where": {"w": 1}}),
        ("(b)-[:T]->(a)", {"link_where": {"w": 1}, "directed": True}),
    ],
)
def test_a_block_or_a_declined_request_bars_both_ways(extra, fields, connection, run):
    run(f"{P3}, {extra}")
    graph, keys = export(connection, network(**fields))
    assert pairs(graph.rules.barred, keys) == {("a", "b"), ("b", "a")}
    assert pairs(graph.arcs, keys) <= P3_PAIRS


def test_only_the_named_properties_are_read(connection, run):
    run(f"{P3} SET a.group = 1, z.group = 2.5, b.group = 1, a.vector = [1.0, 2.0], a.unused = 'x'")
    graph, _ = export(connection, network(), columns=["group", "vector"])
    assert {name: values.tolist() for name, values in graph.columns.items()} == {
        "group": [1, 1, 2.5],
        "vector": [[1, 2], None, None],
    }
    with pytest.raises(InputError, match="unknown N property 'gruop'; did you mean 'group'"):
        export(connection, network(), columns=["gruop"])


def test_shared_nodes_are_kept_as_events(connection, run):
    run("CREATE (a:N {id: 1})-[:T]->(p:P)<-[:T]-(:N {id: 2}), (a)-[:T]->(p), (a)-[:T]->(:P), (:N {id: 3})")
    graph, _ = export(connection, network(through="P"))
    assert sorted(graph.events.toarray().tolist()) == [[True, False, False], [True, True, False]]
    assert graph.links.weights.tolist() == [1]


def test_shared_nodes_that_make_too_many_pairs_are_refused(connection, run, monkeypatch):
    monkeypatch.setattr(export_links, "BYTES_PER_SHARED_PAIR", 2**50)
    run("CREATE (p:P) WITH p UNWIND [1, 2, 3] AS id CREATE (:N {id: id})-[:T]->(p)")
    with pytest.raises(TooLargeError, match=r"3 pairs that share a 'P'.*link_where"):
        export(connection, network(through="P"))


def test_a_neighbourhood_checks_its_arguments(connection, run):
    run(P3)
    with pytest.raises(UnknownKeyError, match="'q'"):
        export(connection, network(), around=["a", "q"], hops=1)
    for arguments in ({"around": ["a"]}, {"hops": 1}):
        with pytest.raises(InputError, match="hops"):
            export(connection, network(), **arguments)


def test_a_large_neighbourhood_may_give_way_to_the_whole(connection, run):
    run(RING, size=40)
    sizes = [export(connection, network(), around=[0], hops=hops, or_whole=True)[0].size for hops in (2, 9)]
    assert sizes == [5, 40]
    assert export(connection, network(), around=[0], hops=9)[0].size == 19


def test_a_neighbourhood_with_a_hub_gives_way_if_its_links_would_be_read(connection, run):
    run(RING, size=40)
    run("MATCH (hub:N {id: 1}), (other:N) WHERE other.id > 2 CREATE (hub)-[:T {w: 1}]->(other)")
    around = {"around": [0], "hops": 1, "or_whole": True}
    assert [export(connection, network(), rim=rim, **around)[0].size for rim in (False, True)] == [3, 40]


def test_a_bad_weight_beyond_the_rim_is_still_a_fault(connection, run):
    run(RING, size=40)
    run("MATCH (:N {id: 1})-[r]->() SET r.w = -1")
    around = {"around": [0], "hops": 1}
    assert export(connection, network(weight="w"), **around)[0].weight_fault
    assert "from 1 to 2" in export(connection, network(weight="w"), **around, or_whole=True)[0].weight_fault


def test_nodes_may_come_and_go_meanwhile(connection, run, monkeypatch):
    monkeypatch.setattr(export_links, "PAGE_LINKS", 50)
    monkeypatch.setattr(export_nodes, "PAGE_NODES", 50)
    run(RING, size=300)
    done = Event()

    def churn():
        key = 1000
        while not done.is_set():
            key += 1
            run(
                "MATCH (a:N {id: $key % 300}) CREATE (a)-[:T {w: 1}]->(:N {id: $key})-[:T {w: 1}]->(a)",
                key=key,
            )
            run("MATCH (n:N {id: $key - 5}) DETACH DELETE n", key=key)

    with ThreadPoolExecutor(1) as pool:
        application = pool.submit(churn)
        try:
            for _ in range(15):
                graph, keys = export(connection, network(weight="w", candidate_where={"x": None}))
                assert np.all(graph.arcs[:300][:, :300].sum(axis=1) == 2) and keys.key(299) == 299
                assert graph.weight_fault is None
                assert export(connection, network(weight="w"), around=range(300), hops=1)[0].size >= 300
        finally:
            done.set()
        application.result()
