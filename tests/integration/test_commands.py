"""The command, on a server."""

import socket
from pathlib import Path

import neo4j
import pytest

from lpgraph.server.configure import LOOPBACK
from lpgraph.server.local import LocalServer


@pytest.fixture(autouse=True)
def friends(empty, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("friends.csv").write_text("source,target\n1,2\n2,3\n3,4\n")


def targets(rows):
    return [row["target"] for row in rows]


def test_from_a_file_to_stored_predictions_and_back_out(shell, run, address):
    assert address.uri in shell("load friends.csv --name friends").err
    assert [row["name"] for row in shell.rows("networks")] == ["friends"]
    assert shell.rows("check") == []
    assert shell("snapshot").out == "source,target\n1,2\n2,3\n3,4\n"
    assert targets(shell.rows("predict 1")) == [3]
    assert [row["score"] for row in shell.rows("score 1 3 1 4")] == [0.5, 0]

    assert shell.rows("write --method jaccard")[0]["created"] == 4
    assert targets(shell.rows("stored 2")) == [4]
    for query in (shell("cypher --stored").out, shell("cypher jaccard").out):
        assert targets(run(query, source=1, top_k=5)) == [3]

    shell("clear")
    assert run("MATCH ()-[p:PREDICTED]->() RETURN p") == []
    shell("migrate")
    shell("forget friends")
    assert "no network yet" in shell("predict 1", 2).err


def test_a_definition_with_filters_and_string_keys(shell, run):
    run("""
        CREATE (me:Person {id: '1'})-[:KNOWS]->(z:Person {id: '2'}),
            (z)-[:KNOWS]->(:Person {id: '3', deleted: true}),
            (z)-[:KNOWS]->(:Person {id: '4', deleted: false}),
            (z)-[:MET]->(:Person {id: '5'}),
            (z)-[:KNOWS]->(:Person {id: '6'})-[:BLOCKS]->(me)
    """)
    defined = shell(
        "define people --label Person --relationship KNOWS --relationship MET --exclude-types BLOCKS "
        "--where deleted=null --where deleted=false"
    )
    assert "CREATE" in defined.err, "the statement that makes the missing index"
    assert targets(shell.rows("predict 1")) == ["4", "5"]
    assert targets(shell.rows("predict 1 --exclude 4")) == ["5"]
    assert "'Person'" in shell("define other --label Persn --relationship KNOWS", 2).err


def test_procedures(shell, run, apoc):
    shell("load friends.csv --name friends")
    shell("install jaccard")
    assert run("CALL custom.friends.jaccard(1) YIELD target RETURN target") == [{"target": 3}]


def test_a_schedule_and_the_health_check(shell, run):
    shell("load friends.csv --name friends")
    shell("schedule '0 3 * * *' --top-k 1")
    shell("worker --once")
    assert [row["job"] for row in shell.rows("jobs --check")] == ["friends"]
    shell("write")
    assert shell.rows("runs")

    run("CREATE (:Friends {id: 'not a number'})")
    shell("write", 2)
    assert "friends" in shell("jobs --check", 1).err
    shell("unschedule")


def test_a_wrong_password_and_a_stopped_server(shell, monkeypatch, address):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-secret")
    refused = shell("networks", 3).err
    assert address.uri in refused
    assert "not-the-secret" not in refused
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://{LOOPBACK}:{closed.getsockname()[1]}")
        assert "cannot reach" in shell("networks", 3).err


@pytest.mark.parametrize("again", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_demo_and_the_local_server(shell, run, monkeypatch, tmp_path, again):
    monkeypatch.setenv("LPGRAPH_HOME", str(tmp_path / "home"))
    assert "state: absent" in shell("server status").out
    try:
        shown = shell("demo").out
        assert "Valjean" in shown
        assert run("MATCH (node) RETURN node") == [], "the demo leaves the user's server alone"

        local = dict(line.split("=", 1) for line in shell("server env").out.splitlines())
        auth = local["NEO4J_USERNAME"], local["NEO4J_PASSWORD"]
        assert auth[1] not in shown + shell("server status").out
        query = shown[shown.index("$top_k = 5:") :].split("\n\n", 1)[1].partition("\nNext")[0]
        with neo4j.GraphDatabase.driver(local["NEO4J_URI"], auth=auth) as driver:
            assert len(driver.execute_query(query, source="Valjean", top_k=5).records) == 5

        shell("server stop")
        assert "state: stopped" in shell("server status").out
        if again:
            monkeypatch.delenv("NEO4J_URI")
            assert len(shell.rows("predict Valjean")) == 10
            assert "state: running" in shell("server status").out
            shell("demo")
    finally:
        LocalServer().stop()
