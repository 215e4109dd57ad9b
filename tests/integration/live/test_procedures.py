"""Installing stored procedures, their options, and keeping them in step with the definition."""

import neo4j
import pytest

import lpgraph
from lpgraph.store import procedures
from lpgraph.store.definition import Definition

FIELDS = {"label": "P", "relationship": "T"}


@pytest.fixture
def network(db, run):
    run(
        "CREATE (a:P {id: 1})-[:T]->(z:P {id: 2})-[:T]->(b:P {id: 3}), (z)-[:T]->(:P {id: 4}),"
        "(a)-[:T]->(:P {id: 5})-[:T]->(b), (b)-[:BLOCKS]->(a), (b)-[:T]->(:P {id: 6})"
    )
    return db.define("net", **FIELDS)


def targets(run, call):
    return [row["target"] for row in run(f"CALL custom.net.{call}")]


def installed(run):
    return {"custom." + row["name"] for row in run("CALL apoc.custom.list() YIELD name")}


def test_options(apoc, network, run):
    network.install(
        ["jaccard", "directed_adamic_adar(epsilon=2)", "directed_friendlink", "similar_node_voting"]
    )
    (row,) = run("CALL custom.net.jaccard(1, 1) YIELD node, target RETURN node.id = target AS same")
    assert row["same"]
    assert targets(run, "jaccard(1)") == targets(run, "jaccard(1.0, 2.0, null)") == [3, 4]
    assert targets(run, "jaccard(1, 1, {exclude: [3]})") == [4]
    assert targets(run, "jaccard(1, 9, {min_score: 0.6})") == [3]
    for method, options in {
        "directed_adamic_adar": {"epsilon": 1},
        "directed_friendlink": {"max_length": 4.0},
        "similar_node_voting": {"alpha": 0, "gamma": 0.9, "max_followers": 2, "seed": 5},
    }.items():
        rows = run(f"CALL custom.net.{method}(1, 10, $options)", options=options)
        expected = network.predict(1, method=method, engine="worker", **options)
        assert [row["score"] for row in rows] == pytest.approx(list(expected["score"]))
    for call, complaint in {
        "jaccard(1, 0)": "top_k must be",
        "jaccard(1, 1.5)": "top_k must be",
        "jaccard(1, 5, {exlude: []})": "unknown option 'exlude'",
        "jaccard(1, 5, {exclude: 3})": "exclude must be a list",
        "jaccard(1, 5, {min_score: '1'})": "min_score must be",
        "directed_adamic_adar(1, 5, {epsilon: 0})": "epsilon must be a finite number, above 0",
        "directed_friendlink(1, 5, {max_length: 2.5})": "max_length must be a whole number",
        "similar_node_voting(1, 5, {seed: '1) RETURN 1 //'})": "seed must be",
    }.items():
        with pytest.raises(neo4j.exceptions.Neo4jError, match=complaint):
            targets(run, call)


def test_all_that_suit_the_network_are_installed(apoc, db, run):
    run("CREATE (:P {id: 1})-[:T]->(:I {id: 1})")
    listed = db.define("net", **FIELDS, target_label="I").install()
    assert {"l3", "popularity", "similar_node_voting"} == set(listed["method"])
    assert installed(run) == set(listed["procedure"])
    one_sided = procedures.suitable(Definition.of(**FIELDS))
    assert {"jaccard", "mutual_information", "directed_propflow"} <= one_sided.keys()
    assert not {"formula", "reciprocity", "katz", "local_interacting_score"} & one_sided.keys()


def test_procedures_follow_the_definition(apoc, db, network, run):
    db.define("net", **FIELDS, directed=True, replace=True).install(["mine=formula('c')", "reciprocity"])
    assert targets(run, "mine(1)") == [3, 4]
    db.define("net", **FIELDS, exclude_types=["BLOCKS"], replace=True)
    assert targets(run, "mine(1)") == [4]
    assert installed(run) == {"custom.net.mine"}
    db.forget("net")
    with pytest.raises(neo4j.exceptions.Neo4jError):
        targets(run, "mine(1)")
    db.define("net", **FIELDS, replace=True)
    assert installed(run) == set()


def test_procedures_follow_a_load(apoc, db, run):
    db.load([(1, 2), (2, 3), (3, 4)], name="net").install("directed_common_neighbors")
    assert targets(run, "directed_common_neighbors(3)") == [1]
    db.load([(1, 2), (2, 3), (3, 4)], name="net", directed=True, replace=True)
    assert targets(run, "directed_common_neighbors(3)") == []


def test_a_replacement_that_fails_changes_nothing(apoc, db, network, run, monkeypatch):
    network.install("common_neighbors")
    before = run("CALL apoc.custom.list() YIELD description, statement")
    monkeypatch.setattr(procedures, "WAIT_SECONDS", -1)
    with pytest.raises(lpgraph.ServerError, match=r"apoc\.custom\.procedures\.refresh"):
        db.define("net", **FIELDS, exclude_types=["BLOCKS"], replace=True)
    monkeypatch.undo()
    assert db.network("net").definition == Definition.of(**FIELDS)
    assert run("CALL apoc.custom.list() YIELD description, statement") == before


def test_the_users_own_procedures_are_left_alone(apoc, db, network, run, driver, address):
    driver.execute_query(
        "CALL apoc.custom.installProcedure('net.jaccard() :: (target::INT)', 'RETURN 42 AS target', $name)",
        name=address.database,
        database_="system",
    )
    with pytest.raises(lpgraph.InputError, match="lpgraph did not install it"):
        network.install(["common_neighbors", "jaccard"])
    network.install("common_neighbors")
    db.forget("net")
    assert installed(run) == {"custom.net.jaccard"}
    assert targets(run, "jaccard()") == [42]


def test_bad_requests_install_nothing(apoc, db, network, run):
    for method, complaint in {
        "katz": "no Cypher form",
        "reciprocity": "needs a directed network",
        "Bad Name=jaccard": "unknown method",
        "X=jaccard": "cannot name a procedure",
        "formula('c) RETURN 1 //')": "cannot read the formula",
    }.items():
        with pytest.raises(lpgraph.InputError, match=complaint):
            network.install(["salton", method])
    with pytest.raises(lpgraph.InputError, match="use define"):
        db.select(**FIELDS).install()
    assert installed(run) == set()


@pytest.mark.slow
def test_without_apoc_the_error_says_what_to_add(private_server):
    address = private_server({"dbms.security.procedures.allowlist": "none.*"}).start()
    with lpgraph.connect(address.uri, auth=address.auth) as db:
        network = db.load([(1, 2), (2, 3)], name="net")
        with pytest.raises(lpgraph.ServerError, match=r"APOC Extended.*`cypher` or `write`"):
            network.install()
        db.load([(1, 2), (2, 4)], name="net", replace=True)
        db.forget("net")
