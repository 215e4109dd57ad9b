"""The right to change a job and its predictions, which one process has at a time."""

import logging
import math
import os
import queue
import random
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lpgraph.core.errors import InputError, LpgraphError
from lpgraph.store.connection import Connection, Record
from lpgraph.store.failures import TransientError, UnreachableError
from lpgraph.store.jobs import Job, find_job
from lpgraph.store.queries import render

LEASE_SECONDS = 20.0
RENEWALS_PER_LEASE = 10
# The transactions that one run may have open. Two write half as fast again as one, and more only deadlock.
LANES = 2
# How long a run tries again after deadlocks and lost connections: enough for a server to restart.
PATIENCE_SECONDS = 120.0
LONGEST_PAUSE = 2.0
LOST = "its process died, or was paused or cut off for longer than its lease"

log = logging.getLogger(__name__)


class BusyError(LpgraphError):
    """Another process is running the job."""


class LeaseLostError(LpgraphError):
    """The run may write no more."""


def lease_seconds() -> float:
    setting = os.environ.get("LPGRAPH_LEASE_SECONDS") or str(LEASE_SECONDS)
    with suppress(ValueError):
        if 1 <= float(setting) < math.inf:
            return float(setting)
    raise InputError(f"LPGRAPH_LEASE_SECONDS must be a number, 1 or more, not {setting!r}")


class Lease:
    """Get one with `take`. It is thread-safe."""

    job: Job
    """As it was when the lease was taken."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.connection, self.name = connection, name
        self._holder, self._seconds = uuid.uuid4().hex, lease_seconds()
        self._lanes = [f"job {name} {lane}" for lane in range(LANES)]
        self._free_lanes: queue.SimpleQueue[str] = queue.SimpleQueue()
        for lane in self._lanes:
            self._free_lanes.put(lane)
        self._ending = threading.Event()

    @classmethod
    @contextmanager
    def take(cls, connection: Connection, name: str, *, wait: bool = True) -> Iterator[Lease]:
        """Hold a job's lease, and keep renewing it. `wait` outlasts a dead holder; a live one is refused."""
        lease, released = cls(connection, name), threading.Event()
        try:
            lease.job = lease._acquire(wait)
            threading.Thread(target=lease._renew, args=[released], name="lpgraph-lease", daemon=True).start()
            yield lease
        finally:
            released.set()
            with suppress(LpgraphError):  # it then runs out by itself
                lease._change("store/lease/release")

    def write(self, query: str, parameters: dict[str, Any]) -> Record:
        """Run a statement that opens with the lease's test, and is safe to run again.

        Every transaction that changes predictions is run here.
        """
        lane = self._free_lanes.get()
        values = {**parameters, "job": self.name, "holder": self._holder, "lane": lane}
        try:
            rows = [] if self._ending.is_set() else self.patiently(self.connection.repeatable, query, values)
        finally:
            self._free_lanes.put(lane)
        if not rows:
            raise LeaseLostError(
                f"this run of job {self.name!r} outlasted its lease, and another has taken over; "
                f"if pauses of {self._seconds:g} s are normal here, raise LPGRAPH_LEASE_SECONDS"
            )
        return rows[0]

    def note(self, statement: str, **parameters: Any) -> None:
        """Run a file of cypher/store/jobs that changes lpgraph's own state if the lease is still held."""
        self.patiently(lambda: self._change(f"store/jobs/{statement}", **parameters))

    def patiently[T](self, work: Callable[..., T], *arguments: Any) -> T:
        """Call `work` until it meets no deadlock and no lost connection, or patience runs out."""
        pause, give_up_at = 0.1, math.inf
        while True:
            try:
                return work(*arguments)
            except TransientError as error:
                if give_up_at == math.inf and isinstance(error, UnreachableError):
                    log.warning("job %r is waiting for the server: %s", self.name, error)
                give_up_at = min(give_up_at, time.monotonic() + PATIENCE_SECONDS)
                if time.monotonic() > give_up_at or self._ending.wait(pause * random.uniform(0.5, 1.5)):
                    raise
            pause = min(2 * pause, LONGEST_PAUSE)

    def wind_down(self) -> None:
        """Let the open transactions finish, but begin no more writes and wait out no more failures."""
        self._ending.set()

    def _acquire(self, wait: bool) -> Job:
        before: Job | None = None
        while True:
            self._change("store/lease/take", lanes=self._lanes, lost=LOST)
            job = find_job(self.connection, self.name)
            if job is None:
                raise BusyError(f"job {self.name!r} has just been cleared; try again")
            if job.holder == self._holder:
                return job
            if not wait or (before and job.holder == before.holder and job.lease_until > before.lease_until):
                raise BusyError(
                    f"job {self.name!r} is already running; wait for it (`lpgraph runs` says where)"
                )
            if job.holder and not before:
                left = max(job.lease_until - job.now, 0)
                log.info(
                    "job %r is held by another run; waiting up to %.0f s in case that has died",
                    self.name,
                    left,
                )
            before = job
            time.sleep(0.2)

    def _renew(self, released: threading.Event) -> None:
        while not released.wait(self._seconds / RENEWALS_PER_LEASE):
            with suppress(LpgraphError):  # the run's own requests meet the same fault, and report it
                if not self._change("store/lease/renew"):
                    return

    def _change(self, statement: str, **parameters: Any) -> list[Record]:
        values = {"job": self.name, "holder": self._holder, "seconds": self._seconds, **parameters}
        return self.connection.repeatable(render(statement), values)
