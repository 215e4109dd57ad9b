"""Awkward data, through the Cypher engine, the worker, the query text and the procedures."""

import subprocess
import sys

import neo4j
import pytest

import lpgraph
from lpgraph.store.queries import quote
from tests.integration.live.routes import close, pairs

RA, WRA = "resource_allocation", "weighted_resource_allocation"
PATH_SCORES = {"common_neighbors": 1, "jaccard": 1, "adamic_adar": 1.442695, RA: 0.5}
PATH = "CREATE (a:P {id: 'a'})-[:T]->(z:P {id: 'z'})-[:T]->(b:P {id: 'b'})"
both_engines = pytest.mark.parametrize("engine", ["cypher", "worker"])


@pytest.fixture
def define(db, run):
    def define(graph, **fields):
        run(graph)
        return db.define("net", **{"label": "P", "relationship": "T", **fields})

    return define


def test_loops_and_repeated_links_change_nothing(define, routes):
    untidy = ", (z)-[:T]->(z), (a)-[:T]->(a), (z)-[:T]->(a), (z)-[:T]->(b), (a)-[:U]->(z), (b)-[:U]->(z)"
    served = routes(define(PATH + untidy, relationship=["T", "U"]), *PATH_SCORES)
    for method, score in PATH_SCORES.items():
        served.expect(method, "a", [("b", score)])


def test_a_bad_weight_is_named_by_weighted_methods_only(define, routes, run):
    network = define(PATH.replace("[:T]", "[:T {w: 1}]"), weight="w")
    served = routes(network, RA, WRA)
    for weight in (0, -1, float("nan"), float("inf"), "heavy", None):
        run("MATCH ()-[link]->({id: 'b'}) SET link.w = $weight", weight=weight)
        served.expect(RA, "a", [("b", 0.5)])
        for method in (WRA, "similar_node_voting"):
            with pytest.raises(
                lpgraph.InputError, match=r"^the link from '[zb]' to '[zb]' has no finite, positive"
            ):
                network.predict("a", method=method)
        with pytest.raises(neo4j.exceptions.Neo4jError, match="the link from 'z' to 'b'"):
            served.in_cypher(WRA, "a")


def test_a_link_without_a_time_is_named(define):
    graph = PATH.replace("[:T]", "[:T {w: 1, at: 5}]", 1).replace("[:T]", "[:T {w: 1}]")
    with pytest.raises(lpgraph.InputError, match="from 'z' to 'b' has no time"):
        define(graph, weight="w", time="at", half_life="1d", as_of=10).predict("a")


def test_direction(define, routes):
    network = define(PATH, directed=True)
    served = routes(network, "directed_common_neighbors", "reciprocity")
    served.expect("directed_common_neighbors", "a", [("b", 1)])
    served.expect("directed_common_neighbors", "b", [])
    served.expect("reciprocity", "z", [("a", 1)])


def test_two_sides_with_the_same_keys(define, routes):
    graph = "CREATE (:P {id: 1})-[:T]->(:I {id: 1})<-[:T]-(:P {id: 2})-[:T]->(:I {id: 2})"
    network = define(graph, target_label="I")
    routes(network, "similar_node_voting").expect("similar_node_voting", 1, [(2, 0.5**0.5 / 3)])
    with pytest.raises(lpgraph.InputError, match="cannot cross"):
        network.cypher("jaccard")


def test_isolated_unknown_and_repeated_keys(define, routes, run):
    network = define(PATH + ", (:P {id: 'e'})")
    served = routes(network, RA)
    served.expect(RA, "e", [])
    assert not any(served.in_cypher(RA, "nobody").values())
    with pytest.raises(lpgraph.InputError, match="with itself"):
        network.score([("a", "a")])
    with pytest.raises(lpgraph.UnknownKeyError, match="integer key 7"):
        network.predict(["a", 7])
    for pair in (("a", "nobody"), ("nobody", "a")):
        with pytest.raises(lpgraph.UnknownKeyError, match="'nobody'"):
            network.score([pair])
    run("CREATE (:P {id: 'b'})")
    for ask in (
        lambda: network.predict("a"),
        lambda: network.predict("b"),
        lambda: network.score([("a", "b")]),
    ):
        with pytest.raises(lpgraph.InputError, match=r"^several nodes have 'b'"):
            ask()
    with pytest.raises(neo4j.exceptions.Neo4jError, match="several nodes have 'b'"):
        served.in_cypher(RA, "b")


@pytest.mark.parametrize("keys", [(7, 1, 4), ("007", "NA", "1e3")])
def test_keys_keep_their_type(db, routes, keys):
    a, z, b = keys
    routes(db.load([(z, b), (a, z)], name="net"), RA).expect(RA, a, [(b, 0.5)])


def test_a_new_link_takes_effect_at_once(define, routes, run):
    network = define(PATH)
    served = routes(network, RA)
    network.write()
    stored = network.cypher(stored=True)
    assert run(stored, source="a", top_k=10.0) == [{"target": "b", "score": 0.5, "rank": 1}]
    run("MATCH (a {id: 'a'}), (b {id: 'b'}) CREATE (b)-[:T]->(a)")
    served.expect(RA, "a", [])
    assert run(stored, source="a", top_k=10) == []


@both_engines
def test_exclusions_come_before_the_cut(db, engine):
    network = db.load([tuple(link) for link in ("ay", "az", "by", "bz", "cz")], name="net")
    assert pairs(network.predict("a", exclude="b", top_k=1, engine=engine)) == close([("c", 1 / 3)])


@pytest.mark.parametrize("bar", ["(b)-[:BLOCKS]->(a)", "(b)-[:T {state: 'declined'}]->(a)"])
def test_blocked_and_declined_pairs(define, routes, bar):
    rules = {"exclude_types": ["BLOCKS"], "link_where": {"state": None}, "allow_missing": ["BLOCKS", "state"]}
    served = routes(define(f"{PATH}, {bar}", **rules), RA)
    served.expect(RA, "a", [])
    served.expect(RA, "b", [])


@pytest.mark.slow
def test_a_hub_of_100_000_neighbours(db, run, routes, driver, address):
    run("CREATE CONSTRAINT FOR (n:P) REQUIRE n.id IS UNIQUE")
    run("CREATE (z:P {id: 0}) WITH z UNWIND range(1, 100002) AS id CREATE (z)-[:T]->(:P {id: id})")
    network = db.define("net", label="P", relationship="T")
    routes(network, RA).expect(RA, 1, [(2, 1 / 100_002)], top_k=1)
    assert network.predict(1, max_intermediate_degree=1000).empty
    with pytest.raises(lpgraph.TooLargeError, match=r"raise timeout.*max_intermediate_degree.*worker"):
        network.predict(range(1, 50), timeout=0.05)

    def operators(plan):
        return [
            plan["operatorType"],
            *(name for child in plan.get("children", ()) for name in operators(child)),
        ]

    for method in (RA, "jaccard", "car_ra", "similar_node_voting"):
        text = "EXPLAIN " + network.cypher(method)
        names = operators(
            driver.execute_query(text, source=1, top_k=1, database_=address.database).summary.plan
        )
        assert any("IndexSeek" in name for name in names)
        assert not any("Scan" in name for name in names), method


def test_names_never_change_what_a_query_does(db, run, routes):
    label, kind, key, group = "Pé rson`) {", "KNOWS-'x' //", 'the "id" $x', "}'`{{ x }}"
    node = f"{quote(label)} {{{quote(group)}: 1, {quote(key)}:"
    run(f"CREATE (:{node} 1}})-[:{quote(kind)}]->(:{node} 2}})-[:{quote(kind)}]->(:{node} 3}})")
    network = db.define("net", label=label, relationship=kind, key=key)
    method = f"ra_soundarajan_hopcroft(community={group!r})"
    routes(network, method).expect(method, 1, [(3, 0.5)])
    with pytest.raises(lpgraph.InputError, match=r"^unknown node property 'comunity'"):
        network.predict(1, method="same_community(comunity)")


def test_nothing_crosses_tenants(define, routes):
    graph = (
        PATH
        + ", (z)-[:T]->(:P {id: 'c', tenant: 2}), (:P {id: 'd', tenant: 1}) SET a.tenant = 1, b.tenant = 1"
    )
    network = define(graph, within="tenant")
    served = routes(network, "popularity")
    served.expect("popularity", "a", [("b", 1), ("d", 0)])
    served.expect("popularity", "z", [])
    assert list(network.predict("a", fallback="popularity")["target"]) == ["b", "d"]


def test_authors_need_through_or_a_second_side(db, run, routes):
    run("CREATE (:P {id: 1})-[:T]->(:W)<-[:T]-(:P {id: 2})-[:T]->(:W)<-[:T]-(:P {id: 3})")
    with pytest.raises(lpgraph.InputError, match=r"(?=.*through)(?=.*target_label)"):
        db.define("net", label="P", relationship="T")
    routes(db.define("net", label="P", relationship="T", through="W"), WRA).expect(WRA, 1, [(3, 1)])


def test_a_live_prediction_loads_neither_numba_nor_scipy(define):
    define(PATH)
    script = "import sys, lpgraph; lpgraph.predict('a', fallback='popularity'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=100)
    assert not {"numba", "scipy"} & set(loaded.split())
