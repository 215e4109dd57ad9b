import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from lpgraph.core.dataset import Dataset
from lpgraph.core.errors import InputError, LpgraphError
from lpgraph.store import catalog, load_staging
from lpgraph.store import load as loading
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export import export
from lpgraph.store.load import load


def data(*pairs, kind="undirected", nodes=None, target_nodes=None, **columns):
    links = pd.DataFrame(pairs, columns=["source", "target"]).assign(**columns)
    return Dataset(links, kind, nodes, target_nodes)


P3 = data(("a", "z"), ("z", "b"))
OTHER = data(("a", "b"), ("b", "c"), ("c", "d"))


@pytest.fixture(scope="module", autouse=True)
def wiped(wipe, run):
    wipe()
    # Every change of schema makes Neo4j plan all queries again, so most tests share this one.
    run("CREATE CONSTRAINT FOR (n:People) REQUIRE n.id IS UNIQUE")


@pytest.fixture(autouse=True)
def no_data(run):
    """Quicker than a wipe, since lpgraph's own schema stays."""
    run("MATCH (n:!_LpgraphMigration) DETACH DELETE n")


@pytest.fixture
def everything(run):
    """A function that gives all that the database holds, to see that nothing changed."""
    return lambda: (
        run("MATCH (n) RETURN elementId(n) AS id, labels(n), properties(n) ORDER BY id"),
        run("MATCH ()-[r]->() RETURN elementId(r) AS id, properties(r) ORDER BY id"),
        run("SHOW CONSTRAINTS YIELD name RETURN name ORDER BY name"),
    )


def links(run, label="People"):
    return sorted(row["link"] for row in run(f"MATCH (a:{label})-->(b) RETURN a.id + b.id AS link"))


def leftovers(run):
    return run("MATCH (n:_LpgraphStaged|_LpgraphStagedTarget|_LpgraphRetired) RETURN n")


@pytest.mark.parametrize("kind", ["undirected", "directed", "two_sided"])
def test_what_is_loaded_exports_as_the_dataset(kind, connection, monkeypatch):
    monkeypatch.setattr(load_staging, "BATCH", 7)
    chance = np.random.default_rng(0)
    nodes = pd.DataFrame({"group": [1, 2]}, index=[3, 99])
    dataset = data(
        *chance.integers(12, size=(40, 2)),
        kind=kind,
        nodes=nodes,
        weight=chance.random(40),
        time=np.arange(40.0),
    )
    definition = load(connection, dataset, name="my_net")

    assert (definition.label, definition.relationship, definition.kind) == ("MyNet", ("MY_NET_LINK",), kind)
    assert catalog.fetch(connection, "my_net") == definition and catalog.verify(connection, definition) == []
    (graph, keys), (expected, expected_keys) = (
        export(connection, definition, columns=["group"]),
        dataset.topology(),
    )
    assert keys.sources.keys.tolist() == expected_keys.sources.keys.tolist()
    assert keys.targets.keys.tolist() == expected_keys.targets.keys.tolist()
    assert sorted(zip(*vars(graph.links).values(), strict=True)) == sorted(
        zip(*vars(expected.links).values(), strict=True)
    )
    np.testing.assert_array_equal(graph.columns["group"].astype(float), expected.columns["group"])


def test_node_properties_keep_their_types_and_survive_the_check_for_changes(connection, run):
    values = {
        "count": 2**62,
        "ratio": 0.5,
        "flag": True,
        "text": "é",
        "day": date(2020, 1, 2),
        "local": datetime(2020, 1, 2, 3),
        "moment": pd.Timestamp("2020-01-02 03:00", tz="Europe/Paris"),
        "vector": [1, 2.5],
        "tags": ("x", "y"),
        "nested": {"x": 1},
    }
    nodes = pd.DataFrame({name: pd.Series([value, None], dtype=object) for name, value in values.items()})
    load(connection, data(("a", "b"), nodes=nodes.set_axis(["a", "b"]), weight=np.nan), name="people")

    a, b = (row["n"] for row in run("MATCH (n:People) RETURN n ORDER BY n.id"))
    changed = {
        "id": "a",
        "moment": datetime(2020, 1, 2, 2, tzinfo=UTC),
        "tags": ["x", "y"],
        "nested": "{'x': 1}",
    }
    assert (a, b) == (values | changed, {"id": "b"})
    assert run("MATCH ()-[r]->() RETURN keys(r) AS names") == [{"names": []}]
    load(connection, P3, name="people", replace=True)
    assert links(run) == ["az", "zb"]


def test_the_same_data_changes_nothing_and_other_data_needs_replace(connection, run, everything):
    load(connection, P3, name="people")
    before = everything()
    for replace in (False, True):
        load(connection, data(("z", "b"), ("a", "z")), name="people", replace=replace)
    with pytest.raises(InputError, match="other data; use replace"):
        load(connection, OTHER, name="people")
    assert everything() == before

    load(connection, OTHER, name="people", replace=True)
    assert links(run) == ["ab", "bc", "cd"] and not leftovers(run)
    assert len(run("MATCH (n:_LpgraphReceipt) RETURN n")) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("CREATE (:People {id: 'new'})", "node 'new' was added"),
        ("DETACH DELETE b CREATE (:People {id: 'c'})", "node 'c' was added"),
        ("SET a.email = 'a@example.com'", "node 'a' was added or changed"),
        ("SET a:Admin", "node 'a' was added or changed"),
        ("SET r.since = 2020", "link from 'a' to 'z'"),
        ("SET r.weight = 2.0", "link from 'a' to 'z'"),
        ("DELETE r CREATE (a)-[:PEOPLE_LINK]->(b)", "link from 'a' to 'b'"),
        ("CREATE (a)-[:PEOPLE_LINK]->(z)", "link from 'a' to 'z'"),
        ("CREATE (:Order)-[:PLACED_BY]->(b)", "node 'b' has gained a 'PLACED_BY'"),
        ("CREATE (:Robot)-[:PEOPLE_LINK]->(b)", "node 'b' has gained a 'PEOPLE_LINK'"),
        ("CREATE (a)-[:PREDICTED {job: 'by hand'}]->(b)", "has gained a 'PREDICTED'"),
    ],
)
def test_replace_never_removes_what_the_application_added(change, message, connection, run, everything):
    load(connection, P3, name="people")
    run(f"MATCH (a {{id: 'a'}})-[r]->(z)-->(b) {change}")
    before = everything()
    with pytest.raises(InputError, match=message):
        load(connection, OTHER, name="people", replace=True)
    assert everything() == before


def test_an_addition_during_the_load_is_kept_too(connection, run, monkeypatch):
    load(connection, P3, name="people")
    monkeypatch.setattr(loading, "save_receipt", lambda *_: run("CREATE (:People {id: 'late'})"))
    with pytest.raises(InputError, match="node 'late' was added"):
        load(connection, OTHER, name="people", replace=True)
    assert links(run) == ["az", "zb"] and not leftovers(run)


def test_data_that_was_disturbed_while_staged_never_takes_the_old_datas_place(connection, run, monkeypatch):
    load(connection, P3, name="people")
    monkeypatch.setattr(loading, "save_receipt", lambda *_: run("MATCH (:_LpgraphStaged)-[r]->() DELETE r"))
    with pytest.raises(LpgraphError, match="load it again"):
        load(connection, OTHER, name="people", replace=True)
    assert links(run) == ["az", "zb"] and not leftovers(run)


def test_deletions_and_predictions_do_not_stand_in_the_way(connection, run):
    load(connection, P3, name="people")
    run("""
        MATCH (a {id: 'a'})-[r]->()-->(b) DELETE r
        CREATE (a)-[:PREDICTED {job: 'people'}]->(b), (:_LpgraphJob {name: 'people', into: 'PREDICTED'})
    """)
    load(connection, P3, name="people", replace=True)
    assert links(run) == ["az", "zb"]


def test_a_label_that_holds_other_nodes_is_refused(connection, run, everything):
    run("CREATE (:Person {id: 'mine'})")
    load(connection, P3, name="people")
    before = everything()
    for label, owner in (("Person", "lpgraph did not load"), ("People", "the nodes of 'people'")):
        with pytest.raises(InputError, match=owner):
            load(connection, OTHER, name="other", label=label, replace=True)
    assert everything() == before


def test_replace_keeps_the_users_own_rules_and_follows_the_data(connection, run):
    fields = load(connection, P3, name="people", label="Crowd").to_dict() | {"exclude_types": "BLOCKS"}
    catalog.save(connection, "people", Definition.of(**fields), replace=True)
    assert load(connection, P3, name="people", label="Crowd") == Definition.of(**fields)

    definition = load(connection, data(("a", "b"), weight=2.0), name="people", label="Folk", replace=True)
    assert definition == Definition.of(**fields | {"label": "Folk", "weight": "weight"})
    assert (links(run, "Crowd"), links(run, "Folk")) == ([], ["ab"])
    assert not run("SHOW CONSTRAINTS YIELD labelsOrTypes WHERE labelsOrTypes = ['Crowd']")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (data(), "nothing to load"),
        (data(("a", "k" * 9000)), "shorten it"),
        (data(("a", "b"), nodes=pd.DataFrame({"id": [7]}, index=["a"])), "rename that column"),
    ],
)
def test_bad_new_data_leaves_the_old(bad, message, connection, everything):
    load(connection, P3, name="people")
    before = everything()
    with pytest.raises(InputError, match=message):
        load(connection, bad, name="people", replace=True)
    assert everything() == before


@pytest.mark.parametrize("step", ["save_receipt", "swap"])
def test_an_interrupted_load_leaves_nothing(step, connection, everything, monkeypatch):
    load(connection, P3, name="people")
    before = everything()
    monkeypatch.setattr(loading, step, lambda *_: signal.raise_signal(signal.SIGINT))
    for name in ("people", "other"):
        with pytest.raises(KeyboardInterrupt):
            load(connection, OTHER, name=name, replace=True)
    assert everything() == before


def load_and_die(address, moment):
    """In a child process: die with all data staged, or after the first of a swap's several transactions."""
    connection = Connection.open(address.uri, address.auth, address.database)
    transact = connection.transact

    def transact_and_die(work):
        transact(work)
        os._exit(9)

    def swap(*arguments):
        connection.transact = transact_and_die
        load_staging.SWAP_NODES = 5
        return os._exit(9) if moment == "staging" else load_staging.swap(*arguments)

    loading.swap = swap
    load(connection, OTHER, name="people", replace=True)


@pytest.mark.parametrize("moment", ["staging", "swap"])
def test_after_a_kill_the_network_is_old_or_says_why_not(moment, connection, address, run):
    load(connection, P3, name="people")
    child = multiprocessing.get_context("fork").Process(target=load_and_die, args=(address, moment))
    child.start()
    child.join(120)
    assert child.exitcode == 9 and leftovers(run)
    if moment == "staging":
        assert links(run) == ["az", "zb"]
    else:
        with pytest.raises(LpgraphError, match="being replaced"):
            catalog.fetch(connection, "people")

    definition = load(connection, OTHER, name="people", replace=True)
    assert catalog.fetch(connection, "people") == definition
    assert links(run) == ["ab", "bc", "cd"] and not leftovers(run)


def test_two_loads_at_once_store_one_copy(connection, run):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: load(connection, P3, name="people"), range(2)))
    assert links(run) == ["az", "zb"]


@pytest.mark.slow
def test_a_small_transaction_memory_limit_and_large_properties_stop_nothing(private_server):
    address = private_server({"db.memory.transaction.max": "2m"}).start()
    connection = Connection.open(address.uri, address.auth, address.database)
    ring = np.arange(4000)
    load(connection, data(*zip(ring, ring // 1000, strict=True)), name="people")
    definition = load(
        connection, data(*zip(ring, np.roll(ring, 1), strict=True)), name="people", replace=True
    )
    for key in range(20):
        connection.write(
            "MATCH (n:People {id: $key}) SET n.unused = $text", {"key": key, "text": "x" * 300_000}
        )

    graph, _ = export(connection, definition)
    connection.close()
    assert (graph.size, graph.arcs.nnz) == (4000, 8000)
