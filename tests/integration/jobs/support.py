"""What the tests of jobs share."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import networkx as nx

from lpgraph.jobs import write


def counts(run):
    """The counts of a `Run` that are not 0."""
    names = ("created", "updated", "deleted", "unchanged", "skipped")
    return {name: getattr(run, name) for name in names if getattr(run, name)}


def after_export(monkeypatch, action):
    """Have the next run call `action` between its export and its first write."""
    export = write.for_request

    def then_act(*arguments):
        monkeypatch.setattr(write, "for_request", export)
        exported = export(*arguments)
        action()
        return exported

    monkeypatch.setattr(write, "for_request", then_act)


def random_links(size, seed=0):
    """About four links a node, with hubs and triangles."""
    return list(nx.powerlaw_cluster_graph(size, 4, 0.3, seed=seed).edges)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def blocked(run):
    """How many transactions are waiting for a lock. One that waits as it commits only says "Closing"."""
    query = (
        "SHOW TRANSACTIONS YIELD status, startTime WHERE status STARTS WITH 'Blocked' "
        "OR status = 'Closing' AND datetime(startTime) < datetime() - duration('PT3S')"
    )
    return len(run(query))


def make_due(run, days=2):
    """Put every schedule and back-off some days into the past."""
    run(
        "MATCH (job:_LpgraphJob) "
        "SET job.served_at = job.served_at - $back, job.failed_at = job.failed_at - $back",
        back=days * 86_400,
    )


@contextmanager
def command(*words, **variables):
    """The `lpgraph` command as a process, which ends with the block."""
    program = Path(sys.executable).with_name("lpgraph")
    with tempfile.TemporaryFile("a+") as log:
        process = subprocess.Popen([program, *words], env=os.environ | variables, stdout=log, stderr=log)
        process.log = lambda: os.pread(log.fileno(), 2**24, 0).decode()
        try:
            yield process
        finally:
            process.kill()
            process.wait()
