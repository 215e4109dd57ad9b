"""Write-back: what is stored, what is left alone, and what is refused."""

import random

import pandas as pd
import pytest

from lpgraph import InputError, LpgraphError, UnknownKeyError
from lpgraph.jobs import batches, clear, refresh, write
from tests.integration.jobs.support import after_export, counts, random_links
from tests.integration.untidy import untidy

P3 = "a-z z-b"
EVERYTHING = (
    "MATCH (n) RETURN n, COLLECT { MATCH (n)-[r]->(m) RETURN [elementId(r), properties(r)] } AS links"
)


def assert_same(stored, predicted):
    pd.testing.assert_frame_equal(
        stored.astype({"method": str}), predicted.astype({"method": str}), rtol=1e-9
    )


@pytest.mark.cypher
def test_plain_cypher_reads_what_was_written(people, run):
    assert counts(people(P3).write()) == {"created": 2}
    assert run("MATCH (:Person {id: 'a'})-[p:PREDICTED]->(b) RETURN b.id AS b, properties(p) AS p") == [
        {"b": "b", "p": {"score": 0.5, "rank": 1, "method": "resource_allocation", "job": "people"}}
    ]


def test_a_second_run_writes_nothing(people, pairs, monkeypatch):
    network = people(P3)
    network.write()
    monkeypatch.delattr("lpgraph.store.lease.Lease.write")
    assert counts(network.write()) == {"unchanged": 2}
    assert pairs() == "a>b b>a"


def test_a_method_may_be_its_own_fallback(people):
    network, options = people(P3), {"min_score": 2, "fallback": "resource_allocation"}
    assert [counts(network.write(**options)) for _ in range(2)] == [{"created": 2}, {"unchanged": 2}]


@pytest.mark.cypher
def test_only_the_difference_is_written(people, run):
    network = people("a-z z-b z-c")
    network.write()
    run("MATCH ()-[p:PREDICTED]->() SET p.seen = true")
    run("MATCH (:Person {id: 'c'})-[link:KNOWS]-() DELETE link")
    people("b-d")
    assert counts(network.write()) == {"created": 2, "updated": 2, "deleted": 4}
    assert run("MATCH ()-[p:PREDICTED {seen: true}]->() RETURN p.score AS score") == [{"score": 0.5}] * 2


@pytest.mark.parametrize(
    "change",
    [
        "CREATE (a)-[:KNOWS]->(b)",
        "CREATE (b)-[:BLOCKS]->(a)",
        "CREATE (a)-[:KNOWS {status: 'declined'}]->(b)",
        "SET b.deleted = true",
        "SET b.hidden = true",
        "SET b.tenant = 2",
        "REMOVE b:Person",
        "REMOVE b.id",
    ],
)
def test_a_change_takes_effect_without_a_run(people, run, change):
    people("a-z z-b z-c")
    run("MATCH (n:Person) SET n.tenant = 1")
    network = people(
        "",
        exclude_types=["BLOCKS"],
        link_where={"status": None},
        where={"deleted": None},
        candidate_where={"hidden": None},
        within="tenant",
        allow_missing=["BLOCKS", "status", "deleted", "hidden"],
        replace=True,
    )
    network.write()
    assert list(network.stored("a", top_k=1)["target"]) == ["b"]
    run(f"MATCH (a:Person {{id: 'a'}}), (b:Person {{id: 'b'}}) {change}")
    assert network.stored("a", top_k=1)[["target", "rank"]].to_numpy().tolist() == [["c", 1]]
    assert run(network._stored_query(), source="a", top_k=1.0) == [{"target": "c", "score": 1 / 3, "rank": 1}]


def test_others_relationships_are_never_touched(people, run, pairs):
    network = people(P3)
    run(
        "MATCH (a {id: 'a'}), (b {id: 'b'}) "
        "CREATE (a)-[:PREDICTED {by: 'hand'}]->(b), (a)-[:HIRED {job: 'people'}]->(b)"
    )
    network.write(job="other")
    network.write()
    run("MATCH ({id: 'z'})-[link:KNOWS]->({id: 'b'}) DELETE link")
    assert counts(network.write()) == {"deleted": 2}
    assert network.clear() == 0
    assert (pairs(), pairs("other")) == ("a>b", "a>b b>a")
    assert network.clear("other") == 2
    assert run("MATCH ()-[p:PREDICTED]->() RETURN p.by AS by") == [{"by": "hand"}]


def test_predictions_are_never_evidence(people, db):
    network = people("a-b b-c c-d")
    network.write(method="common_neighbors")
    assert counts(network.write(method="common_neighbors")) == {"unchanged": 4}
    assert network.score([("a", "d")], method="common_neighbors", engine="worker")["score"].item() == 0
    with pytest.raises(InputError, match="reads 'KNOWS'"):
        network.write(job="other", into="KNOWS")
    with pytest.raises(InputError, match="writes 'PREDICTED'"):
        db.define("both", label="Person", relationship=["KNOWS", "PREDICTED"])


def test_a_node_deleted_after_the_export_is_skipped(people, run, pairs, monkeypatch):
    def replace_b():
        run("MATCH (b:Person {id: 'b'}) DETACH DELETE b")
        run("CREATE (:Person {id: 'c'})")

    after_export(monkeypatch, replace_b)
    assert counts(people(P3).write()) == {"skipped": 2}
    assert pairs() == ""


@pytest.mark.parametrize(
    "change", ["SET b.id = 'd'", "CREATE (a)-[:KNOWS]->(b)", "CREATE (b)-[:BLOCKS]->(a)"]
)
def test_what_is_overtaken_after_the_export_is_skipped(people, run, pairs, monkeypatch, change):
    network = people(P3, exclude_types=["BLOCKS"], allow_missing=["BLOCKS"])
    after_export(monkeypatch, lambda: run(f"MATCH (a {{id: 'a'}}), (b {{id: 'b'}}) {change}"))
    assert counts(network.write()) == {"skipped": 2}
    assert pairs() == ""


@pytest.mark.parametrize("leaving", ["SET a.deleted = true", "REMOVE a:Person", "REMOVE a.id"])
@pytest.mark.parametrize("bystanders", [0, 500])
@pytest.mark.cypher
def test_a_source_that_left_loses_its_list(people, run, monkeypatch, leaving, bystanders):
    monkeypatch.setattr(clear, "SWEEP_SOURCES", 1)
    network = people(
        " ".join(f"z-{leaf}" for leaf in "abcdef"), where={"deleted": None}, allow_missing=["deleted"]
    )
    run("UNWIND range(1, $count) AS i CREATE (:Other)", count=bystanders)
    network.write(method="common_neighbors")
    run(f"MATCH (a:Person) WHERE a.id > 'd' AND a.id < 'z' {leaving}")
    assert counts(network.write(method="common_neighbors", dry_run=True)) == {"deleted": 18, "unchanged": 12}
    assert counts(network.write(method="common_neighbors")) == {"deleted": 18, "unchanged": 12}
    assert run("MATCH ()-[p:PREDICTED]->() RETURN count(p) AS left") == [{"left": 12}]


@pytest.mark.cypher
def test_damaged_predictions_are_mended(people, run):
    network = people("a-z z-b z-c")
    network.write()
    run(
        "MATCH (a {id: 'a'})-[p:PREDICTED]->(b {id: 'b'}) "
        "CREATE (a)-[copy:PREDICTED]->(b) SET copy = properties(p)"
    )
    run("MATCH ({id: 'b'})-[p:PREDICTED]->({id: 'a'}) SET p.score = 'high' REMOVE p.rank")
    assert counts(network.write()) == {"deleted": 1, "updated": 1, "unchanged": 5}
    assert_same(network.stored(), network.predict())


def test_nodes_limits_what_may_change(people, run, pairs):
    network = people("a-z z-b c-y y-d")
    network.write()
    run("MATCH ()-[link:KNOWS]->({id: 'b'}) DELETE link")
    assert counts(network.write(nodes="a")) == {"deleted": 1}
    assert counts(network.write(nodes=[])) == {}
    assert pairs() == "b>a c>d d>c"
    assert list(network.stored(["d", "a", "b"])["source"]) == ["d", "b"]


@pytest.mark.cypher
def test_a_job_has_one_network_and_one_type_until_it_is_cleared(people, db, pairs):
    network = people(P3)
    other = db.define("other", label="Person", relationship="KNOWS", directed=True)
    network.write(into="MAY KNOW`")
    for verb in (other.write, other.stored, other.clear):
        with pytest.raises(InputError, match="belongs to network 'people'"):
            verb(job="people")
    with pytest.raises(InputError, match="writes 'MAY KNOW`', not 'PREDICTED'"):
        network.write(into="PREDICTED")
    assert counts(network.write()) == {"unchanged": 2}
    assert (network.clear(), pairs()) == (2, "")
    assert_same(network.stored("a"), network.predict("z", engine="worker"))
    assert counts(other.write(job="people", method="jaccard")) == {"created": 2}


def test_an_unsaved_network_names_its_job(people, db):
    people(P3)
    network = db.select(label="Person", relationship="KNOWS")
    with pytest.raises(InputError, match="name one with job"):
        network.write()
    network.write(job="trial")
    assert len(db.select(label="Person", relationship="KNOWS").stored(job="trial")) == 2


def test_a_fallback_stays_within_the_tenant(people, run, pairs):
    people("a-z z-b c-y")
    run("MATCH (n:Person) SET n.tenant = n.id IN ['a', 'z', 'c']")
    network = people("", within="tenant", replace=True)
    network.write(fallback="popularity")
    assert pairs() == "a>c b>y c>a c>z y>b z>c"
    assert_same(network.stored(), network.predict(fallback="popularity"))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"nodes": ["a", "nobody"]}, UnknownKeyError, "nobody"),
        ({"method": "jacard"}, InputError, "did you mean 'jaccard'"),
        ({"top_k": 0}, InputError, "top_k"),
        ({"job": "My Job"}, InputError, "cannot name a job"),
        ({"into": ""}, InputError, "cannot be a name"),
        ({"engine": "cypher"}, InputError, "live queries"),
    ],
)
def test_bad_input_changes_nothing(people, run, options, error, words):
    network = people(P3)
    before = run(EVERYTHING)
    with pytest.raises(error, match=words):
        network.write(**options)
    assert run(EVERYTHING) == before


def test_a_misspelt_job_or_key_is_an_error(people):
    network = people(P3)
    network.write()
    for verb in (network.stored, network.clear, network.unschedule):
        with pytest.raises(InputError, match="did you mean 'people'"):
            verb(job="peeple")
    with pytest.raises(UnknownKeyError):
        network.stored("nobody")


@pytest.mark.cypher
def test_a_dry_run_writes_nothing_at_all(db, run, wipe, monkeypatch):
    wipe()
    run("CREATE (:Person {id: 1})-[:KNOWS]->(:Person {id: 2})-[:KNOWS]->(:Person {id: 3})")
    network, before = db.select(label="Person", relationship="KNOWS"), run(EVERYTHING)
    result = network.write(job="trial", dry_run=True, max_intermediate_degree=5)
    assert (result.state, counts(result)) == ("dry run", {"created": 2})
    assert result.score_seconds > 0 and result.memory_gb > 0 and "more than 5 links" in result.approximate
    monkeypatch.setattr(write, "QUICK_SECONDS", 0)
    result = network.write(job="trial", dry_run=True)
    assert (result.state, result.created) == ("estimate", None)
    assert run(EVERYTHING) == before and not run("SHOW CONSTRAINTS")


def test_a_shrunken_network_is_refused(db, run):
    network = db.load(random_links(300), name="people")
    written = network.write().created
    run("MATCH ()-[link:PEOPLE_LINK]->() WITH link LIMIT 700 DELETE link")
    with pytest.raises(LpgraphError, match=r"had 1,1\d\d at the last good run"):
        network.write()
    assert len(network.stored()) == written
    assert network.write(force=True).deleted > 0
    assert network.write().deleted == 0


def test_stored_lists_of_some_keys_keep_their_order_and_types(db, run):
    run("CREATE (:N {id: 'a'})-[:T]->(:N {id: 'z'})-[:T]->(:N {id: 'b'})")
    network = db.define("path", label="N", relationship="T")
    network.write()
    some = network.stored(["b", "z", "a"])
    assert some["source"].tolist() == ["b", "a"]
    assert network.stored("z").dtypes[:4].equals(some.dtypes[:4])
    with pytest.raises(InputError, match="'q'"):
        network.stored(["a", "q"])
    run("CREATE (:N {id: 'a'})")
    with pytest.raises(InputError, match="several nodes have 'a'"):
        network.stored("a")


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 16))])
@pytest.mark.cypher
def test_stored_lists_equal_predicted_ones(db, run, monkeypatch, seed):
    monkeypatch.setattr(refresh, "PAGE_ROWS", 30)
    monkeypatch.setattr(batches, "BATCH_ROWS", 7)
    chance, case = random.Random(seed), untidy(seed)
    case.store(run)
    network = db.define("people", **case.fields)
    for _ in range(3):
        options = {"top_k": chance.randint(1, 6), "fallback": chance.choice([None, "popularity"])}
        planned = network.write(dry_run=True, **options)
        assert counts(network.write(**options)) == counts(planned)
        predicted = network.predict(**options)
        assert_same(network.stored(), predicted)
        assert run("MATCH ()-[p:PREDICTED]->() RETURN count(p) AS all") == [{"all": len(predicted)}]
        assert counts(network.write(**options)).keys() <= {"unchanged"}

        some = chance.sample(range(len(case.nodes)), 12)
        run("MATCH (n {serial: $one}) DETACH DELETE n", one=some[0])
        run("MATCH (n) WHERE n.serial IN $few SET n.deleted = NOT coalesce(n.deleted, false)", few=some[1:3])
        run("MATCH (n)-[link:KNOWS]->() WHERE n.serial IN $few DELETE link", few=some[3:5])
        run(
            "MATCH (a:Person), (b) WHERE a.serial IN $few AND b.serial IN $others "
            "CREATE (a)-[:KNOWS {strength: 2, at: 1700006400, status: 'accepted'}]->(b)",
            few=some[5:9],
            others=some[9:],
        )
        one = predicted["source"].tolist()[:1]
        if set(one) <= set(network.snapshot().keys):
            network.write(nodes=one, **options)
            assert_same(network.stored(one), network.predict(one, engine="worker", **options))
