"""Schedules, the worker, the history, and the lease between processes that behave."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import lpgraph
from lpgraph import InputError, LpgraphError
from lpgraph.jobs import run as history
from lpgraph.store.lease import BusyError, Lease
from tests.integration.jobs.support import after_export, blocked, command, counts, make_due, wait_for

P3 = "a-z z-b"
NIGHTLY = "0 3 * * *"


@pytest.mark.cypher
def test_missed_times_run_once(people, db, run, pairs):
    assert db.jobs().empty and db.runs().empty
    network = people(P3)
    network.schedule(NIGHTLY, timezone="Asia/Tokyo", method="jaccard", top_k=3)
    db.worker(once=True)
    assert (db.jobs()["state"].item(), db.jobs()["next_run"].item().hour, pairs()) == ("new", 18, "")

    make_due(run, days=5)
    network.schedule(NIGHTLY, timezone="Asia/Tokyo", method="jaccard", top_k=3)  # as every deployment may
    assert db.jobs()[["state", "healthy"]].to_numpy().tolist() == [["overdue", False]]
    db.worker(once=True)
    db.worker(once=True)
    assert db.runs()[["state", "method", "created"]].to_numpy().tolist() == [["ok", "jaccard", 2]]
    assert db.jobs()[["state", "healthy"]].to_numpy().tolist() == [["ok", True]]

    network.unschedule()
    make_due(run)
    db.worker(once=True)
    assert (len(db.runs()), pairs()) == (1, "a>b b>a")


def test_a_scheduled_job_keeps_its_options(people, db, run):
    network = people("a-z z-b z-c")
    network.schedule(NIGHTLY, method="jaccard", top_k=1, into="MAY_KNOW", exclude="c")
    for options in ({"top_k": 10}, {"method": "adamic_adar"}, {"exclude": []}, {"min_score": 0.1}):
        with pytest.raises(InputError, match=f"is scheduled with {next(iter(options))}="):
            network.write(**options)
    make_due(run)
    assert counts(network.write(nodes="a")) == {"created": 1}
    assert db.jobs()["state"].item() == "overdue"
    assert counts(network.write(method="jaccard")) == {"created": 2, "unchanged": 1}
    assert db.jobs()["state"].item() == "ok"
    assert network.clear() == 3
    assert network.write().method == "jaccard"


def test_a_bad_schedule_saves_nothing(people, db):
    network = people(P3)
    for when, options in [("often", {}), (NIGHTLY, {"method": "nonesuch"}), (NIGHTLY, {"force": True})]:
        with pytest.raises(InputError):
            network.schedule(when, **options)
    with pytest.raises(InputError, match="define it first"):
        db.select(label="Person", relationship="KNOWS").schedule(NIGHTLY, job="trial")
    assert db.jobs().empty


@pytest.mark.cypher
def test_a_failing_job_stops_no_other_and_is_retried(people, db, run, pairs, capsys):
    network = people(P3 + " y-x")
    network.schedule(NIGHTLY, job="bad", nodes=["y"])
    network.schedule(NIGHTLY, job="good")
    run("MATCH (y {id: 'y'}) SET y.id = 'gone'")
    make_due(run)
    with pytest.raises(LpgraphError, match="job 'bad' failed"):
        db.worker(once=True, log_format="json")
    events = [json.loads(line) for line in capsys.readouterr().err.splitlines()]
    assert {event["job"]: event["state"] for event in events} == {"bad": "failed", "good": "ok"}
    assert db.jobs()["healthy"].tolist() == [False, True] and "key 'y'" in db.jobs()["error"][0]
    assert pairs("good") == "a>b b>a"

    run("MATCH (y {id: 'gone'}) SET y.id = 'y'")
    db.worker(once=True)
    assert db.runs("bad")["state"].tolist() == ["failed"]
    run("MATCH (job:_LpgraphJob) SET job.failed_at = job.failed_at - 31")
    db.worker(once=True)
    assert db.runs("bad")["state"].tolist() == ["ok", "failed"] and db.jobs()["healthy"].all()


def test_the_history_is_bounded(people, db, monkeypatch):
    monkeypatch.setattr(history, "KEPT_RUNS", 3)
    network = people(P3)
    for _ in range(5):
        network.write()
    assert db.runs("people")["run"].tolist() == [5, 4, 3]


@pytest.mark.cypher
def test_forget_leaves_only_the_users_data(people, db, run):
    network = people(P3)
    network.schedule(NIGHTLY)
    network.write()
    network.write(job="second", into="MAY_KNOW")
    db.forget("people")
    rows = run(
        "MATCH (n:!_LpgraphMigration) OPTIONAL MATCH (n)-[r]->() "
        "RETURN labels(n)[0] AS n, type(r) AS r ORDER BY r"
    )
    assert [tuple(row.values()) for row in rows] == [("Person", "KNOWS")] * 2 + [("Person", None)]


def test_a_live_run_is_refused_and_keeps_its_lease(people, db, pairs, monkeypatch):
    monkeypatch.setenv("LPGRAPH_LEASE_SECONDS", "4")
    network = people(P3)

    def overlap():
        time.sleep(5)  # longer than the lease
        assert db.jobs()["state"].item() == "running"
        for verb in (network.write, network.clear):
            with pytest.raises(BusyError, match="already running"):
                verb()

    after_export(monkeypatch, overlap)
    assert counts(network.write()) == {"created": 2}
    assert (len(db.runs()), pairs()) == (1, "a>b b>a")


def test_runs_started_at_once_give_the_result_of_one(people, pairs):
    network, start = people(P3), threading.Barrier(4)

    def write(_):
        start.wait()
        try:
            return network.write().created
        except BusyError:
            return 0

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(write, range(4))) == 2
    assert pairs() == "a>b b>a"


@pytest.mark.cypher
def test_the_lease_changes_hands_only_between_writes(people, db, run, driver, pairs, monkeypatch):
    network = people(P3)
    network.write()
    monkeypatch.setattr(Lease, "_renew", lambda *arguments: None)
    monkeypatch.setenv("LPGRAPH_LEASE_SECONDS", "1")

    with (
        ThreadPoolExecutor(2) as pool,
        driver.session() as session,
        session.begin_transaction() as application,
    ):
        application.run("MATCH ()-[p:PREDICTED]->() SET p.locked = true").consume()
        stuck = pool.submit(network.write, method="common_neighbors")
        wait_for(lambda: blocked(run) == 1)
        successor = pool.submit(network.write, method="jaccard")
        wait_for(lambda: blocked(run) == 2)
        assert len(db.runs()) == 2
        application.rollback()
        assert counts(successor.result()) == {"updated": 2}
        stuck.exception()
    assert pairs() == "a>b b>a" and set(network.stored()["method"]) == {"jaccard"}


def test_workers_share_the_jobs_and_leak_no_password(people, db, run, address):
    network = people(P3)
    for number in range(6):
        network.schedule(NIGHTLY, job=f"job_{number}")
    make_due(run)
    with command("worker") as first, command("worker", "--once") as second:
        wait_for(lambda: (db.jobs()["state"] == "ok").all())
        assert second.wait(60) == 0
        wait_for(lambda: "running the jobs" in first.log())
        words = str(psutil.Process(first.pid).cmdline())
        first.terminate()
        assert first.wait(60) == 0
        assert db.runs()["created"].tolist() == [2] * 6
        assert address.password not in first.log() + second.log() + words + str(run("MATCH (n) RETURN n"))
    with command("worker", NEO4J_PASSWORD="not-the-password") as refused:
        assert refused.wait(60) == 3 and "not-the-password" not in refused.log()
    make_due(run)
    with command("jobs", "--check") as check:
        assert check.wait(60) == 1 and "overdue" in check.log()


def footprint(pid=None):
    """Megabytes, and open connections."""
    process = psutil.Process(pid)
    return process.memory_info().rss / 1e6, len(process.net_connections())


@pytest.mark.parametrize("calls", [400, pytest.param(10_000, marks=pytest.mark.slow)])
def test_sixteen_threads_do_not_grow(people, calls):
    people(P3)
    _, idle = footprint()
    with ThreadPoolExecutor(16) as pool:

        def after_calls():
            assert set(pool.map(lambda _: lpgraph.predict("a")["target"].item(), range(calls))) == {"b"}
            return footprint()

        (before, _), (after, connections) = after_calls(), after_calls()
    assert after < before + 10 and connections <= idle + 16


@pytest.mark.slow
def test_a_worker_does_not_grow(people, db, run):
    network = people(P3)
    for number in range(10):
        network.schedule("* * * * * *", job=f"job_{number}")
    with command("worker") as worker:

        def after_runs(count):
            wait_for(lambda: worker.log().count("unchanged") >= count, seconds=500)
            return footprint(worker.pid)

        (before, _), (after, connections) = after_runs(30), after_runs(230)
        assert "error" not in worker.log()
    assert after < before + 10 and connections <= 4
