"""`lpgraph worker`: runs the jobs that are due. Several workers share them through the leases."""

import gc
import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lpgraph.core.errors import LpgraphError
from lpgraph.jobs.run import one_line, recorded
from lpgraph.jobs.schedule import due_at
from lpgraph.jobs.task import Slot, Task
from lpgraph.jobs.write import perform
from lpgraph.scoring.cluster import Cluster, running_on
from lpgraph.store import catalog
from lpgraph.store.connection import Connection
from lpgraph.store.failures import TransientError
from lpgraph.store.jobs import Job, all_jobs
from lpgraph.store.lease import BusyError, Lease, lease_seconds
from lpgraph.store.migrate import prepare

POLL_SECONDS = 5.0
SHORTEST_SLEEP = 0.2

log = logging.getLogger(__name__)


def work(connection: Connection, *, once: bool, cluster: Cluster | None = None) -> None:
    """Run jobs until SIGTERM or Ctrl-C, which end the current batch and free the lease."""
    lease_seconds()  # a bad setting is an error now, not at three in the morning
    try:
        with _terminable():
            with running_on(cluster):
                pass  # so is a bad cluster; each run connects anew, to outlive a restart of the scheduler
            (_run_once if once else _run_for_ever)(connection, cluster)
    except KeyboardInterrupt:
        log.info("stopped")


def run_due(connection: Connection, *, wait: bool, cluster: Cluster | None = None) -> list[str]:
    """Run each job that is due, and name those that failed. `wait` outlasts the leases of dead workers."""
    due = [job for job in all_jobs(connection) if due_at(job) <= job.now and (wait or not job.running)]
    if due:
        prepare(connection)
    failed = []
    # Failing jobs go last, so that one which kills its worker does not starve the others.
    for job in sorted(due, key=lambda job: (job.failures + (job.holder is not None), due_at(job))):
        try:
            _run(connection, job, wait, cluster)
        except BusyError:
            log.info("job %r is being run elsewhere", job.name)
        except Exception as error:
            failed.append(job.name)
            facts = {"job": job.name, "state": "failed", "error": one_line(error)}
            unforeseen = not isinstance(error, LpgraphError)
            log.error("job %(job)r failed: %(error)s", facts, extra={"facts": facts}, exc_info=unforeseen)
        gc.collect()  # a graph's memo refers to the graph, and would hold its memory until the next run
    return failed


def _run(connection: Connection, seen: Job, wait: bool, cluster: Cluster | None) -> None:
    with Lease.take(connection, seen.name, wait=wait) as lease:
        job = lease.job
        if job.runs != seen.runs or (job.cron, job.served_at) != (seen.cron, seen.served_at):
            return  # it was run or rescheduled after it was seen to be due
        log.info("job %r started", job.name, extra={"facts": {"job": job.name, "state": "running"}})
        with recorded(lease, whole=True) as run, running_on(cluster):
            slot = Slot(
                connection, lease.patiently(catalog.fetch, connection, job.network), job.network, job.name
            )
            perform(lease.patiently(Task.of, slot, job, None, None, {}), run, lease, job)
    log.info(
        "job %(job)r took %(seconds).1f s: %(created)d created, %(updated)d updated, %(deleted)d deleted, "
        "%(unchanged)d unchanged, %(skipped)d skipped",
        vars(run),
        extra={"facts": vars(run)},
    )


def _run_once(connection: Connection, cluster: Cluster | None) -> None:
    if all(due_at(job) > job.now for job in all_jobs(connection)):
        log.info("no job is due at %s", connection.address)
    if failed := run_due(connection, wait=True, cluster=cluster):
        raise LpgraphError(f"job {' and '.join(map(repr, failed))} failed; `lpgraph jobs` says why")


def _run_for_ever(connection: Connection, cluster: Cluster | None) -> None:
    log.info("running the jobs of %s", connection.address)
    reachable = True
    while True:
        try:
            failed = run_due(connection, wait=False, cluster=cluster)
            waits = [due_at(job) - job.now for job in all_jobs(connection) if not job.running]
            if failed:  # a failure that could not be recorded has no back-off
                waits = []
            if not reachable:
                log.info("the server is back")
            reachable = True
        except TransientError as error:
            if reachable:
                log.warning("waiting for the server: %s", error)
            reachable, waits = False, []
        time.sleep(max(min([POLL_SECONDS, *waits]), SHORTEST_SLEEP))


@contextmanager
def _terminable() -> Iterator[None]:
    """Have SIGTERM act as Ctrl-C does. Only the main thread gets signals."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
