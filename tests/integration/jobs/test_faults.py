"""Faults in the middle of a run, on a server of their own that has little transaction memory.

After each one every source has a whole list, the user's data is untouched, and the next run is a clean one.
"""

import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

import neo4j
import psutil
import pytest

import lpgraph
from lpgraph.jobs import batches
from tests.integration.jobs.relay import relay
from tests.integration.jobs.support import (
    after_export,
    blocked,
    command,
    counts,
    make_due,
    random_links,
    wait_for,
)

slow = pytest.mark.slow
METHODS = ("resource_allocation", "jaccard", "common_neighbors")
# Text that only the requests of each stage have.
STAGES = {
    "begin": "$kept",
    "export": "AS ends",
    "compare": "AS pairs",
    "write": "$fallback_starts",
    "sweep": "$most",
    "end": "$verdict",
}


class Site:
    """A network with stored predictions, which each run changes to those of the next method."""

    def __init__(self, server, size):
        self.server, self.address = server, server.start()
        self.db = lpgraph.connect(self.address.uri, auth=self.address.auth)
        self.driver = neo4j.GraphDatabase.driver(self.address.uri, auth=self.address.auth)
        self.network = self.db.load(random_links(size), name="people")
        self.network.write()
        self.turn = 0
        self.learn()

    def run(self, query, **parameters):
        return self.driver.execute_query(query, parameters).records

    def learn(self):
        """Take the data as it is now for the user's, and work out the lists that each method gives it."""
        self.graph = self.network.snapshot()
        self.lists = {}
        for method in METHODS:
            table = self.graph.predict(method=method)
            self.lists[method] = by_source(table[["source", "rank", "target", "method"]].to_numpy().tolist())

    def next_method(self):
        """Schedule the job with another method, and make it due."""
        self.turn += 1
        self.method = METHODS[self.turn % len(METHODS)]
        self.network.schedule("0 3 * * *", method=self.method)
        make_due(self.run)
        self.run("MATCH (job:_LpgraphJob) SET job.failures = 0")

    def worker(self):
        return command("worker", "--once", **self.address.environment())

    @contextmanager
    def signalled_worker(self, sent):
        """A worker that gets a signal for certain while it writes, since a lock holds up an early batch."""
        with self.driver.session() as session, session.begin_transaction() as application:
            application.run("MATCH (:People {id: 150})-[p:PREDICTED]->() SET p.locked = true").consume()
            with self.worker() as worker:
                wait_for(lambda: blocked(self.run))
                worker.send_signal(sent)
                time.sleep(0.5)
                application.rollback()
                yield worker

    def methods_in_store(self):
        """Check that each source has one method's whole list and that the data is untouched."""
        query = "MATCH (a)-[p:PREDICTED]->(b) RETURN a.id, p.rank, b.id, p.method"
        stored = by_source(self.run(query))
        assert stored.keys() == self.lists[METHODS[0]].keys()
        assert all(rows == self.lists[rows[0][-1]][source] for source, rows in stored.items())
        now = self.network.snapshot()
        assert list(now.keys) == list(self.graph.keys) and not (now.adjacency != self.graph.adjacency).nnz
        return {rows[0][-1] for rows in stored.values()}

    def finish(self):
        self.network.write()
        assert self.methods_in_store() == {self.method}
        assert counts(self.network.write()).keys() == {"unchanged"}
        assert self.db.jobs()["healthy"].all()

    def restart(self, kill=False):
        if kill:
            (process := psutil.Process(self.server.status().pid)).kill()
            wait_for(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)
        self.server.stop()
        self.server.start()


def by_source(rows):
    lists = {}
    for source, *row in sorted(map(tuple, rows)):
        lists.setdefault(source, []).append(row)
    return lists


@pytest.fixture(scope="module")
def sites(private_server):
    made = {}

    def site(size):
        if size not in made:
            made[size] = Site(private_server({"db.memory.transaction.max": "4m"}), size)
        made[size].next_method()
        return made[size]

    yield site
    for each in made.values():
        each.db.close()
        each.driver.close()


@pytest.fixture
def site(sites, request, monkeypatch):
    """About 15,000 predictions, or 100,000 for a slow test."""
    monkeypatch.setenv("LPGRAPH_LEASE_SECONDS", "2")
    return sites(10_000 if request.node.get_closest_marker("slow") else 1_500)


def test_batches_shrink_to_the_transaction_memory(site, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 10**6)
    kept = batches.Batches()
    monkeypatch.setattr("lpgraph.jobs.refresh.Batches", lambda: kept)
    site.finish()
    assert kept.rows < 10**6


def test_the_worker_is_killed_while_it_writes(site):
    with site.signalled_worker(signal.SIGKILL) as worker:
        worker.wait()
    wait_for(lambda: site.db.jobs()["state"].item() == "failed")
    assert site.methods_in_store() != {site.method} and site.db.runs()["state"][0] == "lost"
    site.db.worker(once=True)
    assert site.db.runs()["state"].tolist()[:2] == ["ok", "lost"]
    site.finish()


@slow
@pytest.mark.timeout(1800)
def test_the_worker_is_killed_at_random_moments(site):
    chance, seconds = random.Random(0), site.network.write().seconds
    for _ in range(20):
        site.next_method()
        with site.worker() as worker:
            wait_for(lambda worker=worker: "started" in worker.log())
            time.sleep(chance.uniform(0, seconds))
        wait_for(lambda: site.db.jobs()["state"].item() != "running")
        site.methods_in_store()
    site.finish()


def test_sigterm_frees_the_lease(site):
    with site.signalled_worker(signal.SIGTERM) as worker:
        assert worker.wait(60) == 0
    assert site.db.runs()["state"][0] == "stopped" and site.db.jobs()["state"].item() == "overdue"
    assert site.methods_in_store() != {site.method}
    site.finish()


@slow
def test_a_worker_that_was_paused_past_its_lease_writes_no_more(site, monkeypatch):
    with site.signalled_worker(signal.SIGSTOP) as worker:
        site.next_method()

        query = "MATCH ()-[p:PREDICTED]->() RETURN p.method, count(*) ORDER BY p.method"

        def resume():
            before = site.run(query)
            worker.send_signal(signal.SIGCONT)
            assert worker.wait(60) == 1 and "outlasted its lease" in worker.log()
            assert site.run(query) == before

        after_export(monkeypatch, resume)
        site.finish()


def write_through(site, stage, faults):
    if stage == "sweep":  # a run sweeps only if some list belongs to no source
        site.run("CREATE (:Departed)-[:PREDICTED {job: 'people'}]->(:Departed)")
    with (
        relay(site.address.uri, STAGES[stage], faults) as uri,
        lpgraph.connect(uri, auth=site.address.auth) as db,
    ):
        db.network("people").write()
    site.run("MATCH (node:Departed) DELETE node")  # it fails if the list is still there
    assert not faults
    assert site.methods_in_store() == {site.method} and site.db.runs()["state"][0] == "ok"


@pytest.mark.parametrize("stage", STAGES)
def test_the_connection_is_cut(site, stage):
    write_through(site, stage, [partial(time.sleep, seconds) for seconds in (0, 0.3, 0.01, 0)])


@slow
@pytest.mark.parametrize(("stage", "kill"), [("write", True), *((stage, False) for stage in STAGES)])
def test_the_server_restarts(site, stage, kill):
    with ThreadPoolExecutor(1) as pool:
        down = threading.Event()

        def restart():
            pool.submit(site.restart, kill).add_done_callback(lambda _: down.set())
            wait_for(lambda: down.is_set() or not answers(site))

        write_through(site, stage, [restart])


def answers(site):
    with (
        suppress(neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError),
        site.driver.session() as session,
    ):
        return session.run("RETURN true").single().value()
    return False


@slow
def test_the_server_restarts_while_the_worker_scores(site, monkeypatch):
    after_export(monkeypatch, site.restart)
    site.finish()


@pytest.mark.parametrize("runs", [2, pytest.param(4, marks=slow)])
def test_an_application_changes_the_data_throughout(site, runs):
    chance, done, size = random.Random(0), threading.Event(), len(site.graph.keys)
    changes = [
        "MATCH (a:People {id: $a}) DETACH DELETE a",
        "MATCH (b:People {id: $b}) MERGE (a:People {id: $a}) CREATE (a)-[:PEOPLE_LINK]->(b)",
        "MATCH (a:People {id: $a})-[:PREDICTED {rank: 1}]->(b) CREATE (a)-[:PEOPLE_LINK]->(b)",
        "MATCH (:People {id: $a})-[link:PEOPLE_LINK]-() WITH link LIMIT 1 DELETE link",
        "MATCH (b:People {id: $b}) MERGE (a:People {id: -$a}) CREATE (a)-[:PEOPLE_LINK]->(b)",
    ]

    def application():
        made = 0
        while not done.wait(0.01):
            site.run(chance.choice(changes), a=chance.randrange(20, size), b=chance.randrange(size))
            made += 1
        return made

    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(application)
        try:
            for _ in range(runs):
                site.next_method()
                site.network.write()
        finally:
            done.set()
        assert changing.result() > 10
    assert not site.run(
        "MATCH (a) CALL (a) { MATCH (a)-[p:PREDICTED]->(b) RETURN count(p) AS rows, "
        "count(DISTINCT b) AS targets, count(DISTINCT p.rank) AS ranks, "
        "count(DISTINCT p.method) AS methods } "
        "WITH * WHERE targets < rows OR ranks < rows OR methods > 1 RETURN a"
    )
    site.learn()
    site.finish()
