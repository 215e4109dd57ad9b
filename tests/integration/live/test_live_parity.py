"""Every route gives the same rows in the same order, on random untidy graphs and definitions."""

import random

import pytest
from pandas.testing import assert_frame_equal

from lpgraph.scoring.method import all_methods
from lpgraph.scoring.spec import Spec
from lpgraph.server.configure import LTS
from tests.integration.live.routes import close, pairs
from tests.integration.untidy import untidy

# Between them, these formulas name every quantity and function, and leave each function's domain.
FORMULAS = [
    "formula('sum(gz * ky - hz * wzy) / (tx - ty) + sy ** 0.5 - sx', exponent=-0.5)",
    "formula('sum(ln(kz - 3) + sqrt(kx - kz) + log2(tz) * log1p(2 - kz) + (kz - 2) ** -1 + abs(wxz - sz))')",
    "formula('exp(200 * c) + (kx - ky) ** 0.5 + min(n, m / kbar) * same', community=community)",
    "formula('sum(n / (kz - 1)) / kx', directed=true)",
    "formula('sum(1 / kz) / (ky - c + 1)')",
]
NEEDED = {"formula": FORMULAS, "local_interacting_score": ["local_interacting_score(iterations=1)"]}
DECLARED = [
    variant
    for name, method in all_methods().items()
    if "cypher" in method.engines and method.function.__module__.startswith("lpgraph.")
    for variant in NEEDED.get(name, [name])
]
VOTING = [
    "similar_node_voting(vote=pearson, max_followers=2, seed=3, alpha=0.5, beta=0.2)",
    "similar_node_voting(vote=uniform, max_followers=3, beta=0)",
    "similar_node_voting(vote=inverse_degree, max_followers=none, weighted=false)",
]
DECAY = {"weight": "strength", "time": "at", "as_of": 1_707_350_400, "half_life": 30 * 86_400}
SHARED = [method for method in DECLARED if "undirected" in Spec.of(method).kinds]
ONE_WAY = [method for method in DECLARED if "directed" in method or method == "reciprocity"]
LOCAL = [method for method in SHARED if method not in ONE_WAY]
# Neo4j takes seconds to plan a query with many rules. So here each method meets one or two definitions,
# on one of CI's two releases. In the slow form it meets all of them.
CASES = {
    "undirected": (untidy(4, "undirected", weight="strength"), LOCAL),
    "every rule": (untidy(8, "undirected", size=24, rules=1, **DECAY), ["weighted_adamic_adar", "jaccard"]),
    "directed": (untidy(1, "directed", weight="strength"), [*VOTING[1:], *ONE_WAY, "l3", "salton"]),
    "directed walks": (untidy(5, "directed"), ["directed_propflow(max_length=4)", "popularity", VOTING[0]]),
    "through": (untidy(3, "through"), ["weighted_resource_allocation", "car_cn"]),
    "two-sided": (untidy(2, "two_sided", weight="strength"), [*VOTING[:2], "popularity", "l3"]),
}


def same_from_both_engines(verb, *arguments, **options):
    live, worker = (
        verb(*arguments, engine=engine, timeout=300, **options) for engine in ("cypher", "worker")
    )
    assert_frame_equal(live, worker, rtol=1e-9, atol=1e-12, obj=str(options))
    return live


def test_every_method_with_a_cypher_form_is_tried():
    assert set(DECLARED) <= {method for _, methods in CASES.values() for method in methods}


@pytest.mark.cypher
@pytest.mark.parametrize(
    "whole", [False, pytest.param(True, marks=[pytest.mark.slow, pytest.mark.timeout(3600)])]
)
@pytest.mark.parametrize("name", CASES)
def test_all_routes_agree(db, run, routes, release, name, whole):
    case, methods = CASES[name]
    case.store(run)
    network = db.define("untidy", **case.fields)
    if whole:
        methods = [each for each in DECLARED + VOTING if network.definition.kind in Spec.of(each).kinds]
    else:
        methods = methods[::2] if release == LTS else methods[1::2]
    as_text = methods if whole else methods[::8]
    served, sources = routes(network, *as_text), case.keys()
    given = [(a, b) for a in sources[:6] for b in case.keys(1) if a != b or name == "two-sided"]
    for method in methods:
        lists = same_from_both_engines(network.predict, sources, method=method, top_k=3)
        assert whole or len(lists), method
        if method in FORMULAS or Spec.of(method).formula is None:
            same_from_both_engines(network.score, given, method=method)
        for source in sources[::2] if method in as_text else ():
            expected = close(pairs(lists[lists["source"] == source]), rel=1e-12)
            for route, found in served.in_cypher(method, source, 3).items():
                assert found == expected, f"{method} for {source!r}, by {route}"


@pytest.mark.parametrize(
    "seed", [pytest.param(12, marks=pytest.mark.cypher), 13, 14, pytest.param(15, marks=pytest.mark.slow)]
)
def test_request_options_agree(db, run, seed):
    case, chance = untidy(seed, size=20), random.Random(seed)
    case.store(run)
    network, targets = db.select(**case.fields), case.keys(1)
    two_sided, most = "target_label" in case.fields, 10 if "through" in case.fields else 5
    options = {
        "exclude": [*chance.sample(targets, 3), "no such key"],
        "among": chance.sample(targets, len(targets) - 2),
        "min_score": 0.2,
        **({} if two_sided else {"method": "jaccard", "max_intermediate_degree": most}),
    }
    lists = same_from_both_engines(network.predict, None, top_k=4, fallback="popularity", **options)
    assert lists["method"].nunique() == 2
    assert bool(lists.attrs["approximate"]) != two_sided
    for nothing in ({"nodes": []}, {"nodes": case.keys()[0], "min_score": 1e9}):
        assert same_from_both_engines(network.predict, **options | nothing).empty


def test_bounds_on_degrees_lose_no_candidate(db, run):
    """Hubs, ties and repeated relationships, in lists that are short beside the candidates."""
    chance = random.Random(0)
    links = [(int(300 * chance.random() ** 3), chance.randrange(300)) for _ in range(900)]
    run("UNWIND range(0, 299) AS id CREATE (:Person {id: id})")
    run(
        "UNWIND $links AS link MATCH (a:Person {id: link[0]}), (b:Person {id: link[1]}) "
        "CREATE (a)-[:KNOWS]->(b)",
        links=links + links[:300] * 2,
    )
    network = db.select(label="Person", relationship="KNOWS")
    for method in ("jaccard", "hub_promoted", "total_neighbors", "popularity"):
        for top_k in (1, 7):
            same_from_both_engines(network.predict, range(0, 300, 4), method=method, top_k=top_k)


def test_a_sample_is_noted_only_when_one_was_taken(db):
    network = db.load([(fan, 0) for fan in range(1, 5)] + [(2, 9), (7, 8)], name="fans", directed=True)
    sampled = [network.predict(1, max_followers=3, engine=engine).attrs for engine in ("cypher", "worker")]
    assert sampled[0] == sampled[1]
    assert "sampled" in sampled[0]["approximate"]
    assert network.predict(7, max_followers=3).attrs["approximate"] is None
