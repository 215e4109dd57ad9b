"""Evaluating a network in Neo4j, under the definition that is served."""

import networkx as nx
import pandas as pd
import pytest

import lpgraph
from lpgraph.evaluation.result import MEASURES
from tests.integration.untidy import KINDS, untidy

FIGURES = ["method", *MEASURES[:-1]]


def test_links_stored_both_ways_evaluate_as_the_same_graph_in_memory(db, run, tmp_path):
    links = list(nx.powerlaw_cluster_graph(40, 3, 0.6, seed=1).edges)
    run("UNWIND range(0, 39) AS id CREATE (:Person {id: id, team: id % 3, floor: id % 2})")
    run(
        "UNWIND $links AS link MATCH (a:Person {id: link[0]}), (b:Person {id: link[1]}) "
        "CREATE (a)-[:KNOWS]->(b), (a)-[:KNOWS]->(b), (b)-[:KNOWS]->(a)",
        links=[list(link) for link in links],
    )
    people = db.define("people", label="Person", relationship="KNOWS")
    nodes = pd.DataFrame({"id": range(40)}).eval("team = id % 3").eval("floor = id % 2")
    graph = lpgraph.read(links, nodes=nodes)
    methods = ["katz", "cn_soundarajan_hopcroft(community=team)", "within_inter_cluster(community=floor)"]

    result = people.evaluate(methods)
    pd.testing.assert_frame_equal(result.table[FIGURES], graph.evaluate(methods).table[FIGURES])
    assert people.tune("katz") == graph.tune("katz")
    result.report(tmp_path / "report.html")
    assert "lpgraph predict --network people --method" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2))
def test_the_candidates_are_those_that_could_be_served(db, run, kind, seed):
    case = untidy(seed, kind, size=30)
    case.store(run)
    network = db.select(**case.fields)
    candidates = sorted((case.key(a), case.key(b)) for a, b in case.suggestible())
    hidden = candidates[:: len(candidates) // 5]
    both_ways = network.definition.kind == "undirected"
    found = {*hidden, *((b, a) for a, b in hidden if both_ways)} & set(candidates)
    refused = [
        (a, b)
        for a in case.keys(0)
        for b in case.keys(1)
        if a != b and (a, b) not in candidates and not (both_ways and (b, a) in candidates)
    ]
    linked = {(case.key(a), case.key(b)) for a, b in case.weights()}
    refused = [pair for pair in refused if pair not in linked][:1]

    folds = network.evaluate("popularity", test=hidden + refused).folds.set_index("method")
    assert folds.precision["chance"] == pytest.approx(len(found) / len(candidates))
    assert folds.excluded["chance"] == len(refused)


def test_papers_after_the_cut_are_no_evidence(db, run):
    papers = [[n, n + 1, n + 2] for n in range(0, 20, 2)] + [[n, n + 1, n + 4] for n in range(0, 16, 4)]
    run("UNWIND range(0, 20) AS id CREATE (:Author {id: id})")
    run(
        "UNWIND range(0, size($papers) - 1) AS n "
        "CREATE (p:Paper {at: date('2024-01-01') + duration({days: n})}) "
        "WITH p, n UNWIND $papers[n] AS id MATCH (a:Author {id: id}) CREATE (a)-[:WROTE]->(p)",
        papers=papers,
    )
    authors = db.select(label="Author", relationship="WROTE", through="Paper", time="at")
    found = authors.evaluate("common_neighbors", split="2024-01-10").folds.iloc[0]
    assert list(found[["train_links", "test_links", "coverage"]]) == [30, 8, 1]
