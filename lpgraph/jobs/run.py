"""One run of a job, and its entry in the history."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from lpgraph.core.errors import LpgraphError
from lpgraph.store.lease import Lease

KEPT_RUNS = 100
LONGEST_ERROR = 1_000


@dataclass
class Run:
    """What `write` did. The counts are of relationships, and the stages add up to nearly all of `seconds`.

    Attributes
    ----------
    state
        "ok"; "dry run", with the counts that a run would give; or "estimate", a dry run that would take
        too long to count. Both have an estimate as `score_seconds`.
    skipped
        Predictions that were not stored, because of what changed after the export: a node was deleted or
        left the network, or the pair was linked or excluded.
    sources, links
        How many lists were compared, and how many links were exported.
    memory_gb
        In a dry run, an estimate of what scoring takes beyond the graph itself.
    approximate
        How the scores depart from the exact ones, if they do.
    """

    job: str
    method: str | None = None
    state: str = "ok"
    created: int | None = 0
    updated: int | None = 0
    deleted: int | None = 0
    unchanged: int | None = 0
    skipped: int | None = 0
    sources: int = 0
    links: int = 0
    export_seconds: float = 0.0
    score_seconds: float = 0.0
    compare_seconds: float = 0.0
    write_seconds: float = 0.0
    seconds: float = 0.0
    memory_gb: float | None = None
    approximate: str | None = None

    @property
    def stored(self) -> int:
        """The predictions that the compared lists now hold."""
        return sum(count or 0 for count in (self.created, self.updated, self.unchanged))

    def add(self, **amounts: float) -> None:
        for name, amount in amounts.items():
            setattr(self, name, getattr(self, name) + amount)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.add(**{stage: time.perf_counter() - started})


@contextmanager
def recorded(lease: Lease, *, whole: bool) -> Iterator[Run]:
    """Keep a run in the history, however it ends. Only a `whole` one, of all its nodes, serves a schedule."""
    run, tells_health = Run(lease.name), whole or lease.job.cron is None

    def end(error: str | None = None) -> None:
        verdict = run.state if tells_health and run.state != "stopped" else None
        links = run.links if whole and lease.job.nodes is None else None
        lease.note("end_run", facts={**vars(run), "error": error}, verdict=verdict, links=links)

    try:
        lease.note("begin_run", worker=f"{socket.gethostname()}:{os.getpid()}", kept=KEPT_RUNS)
        with run.timing("seconds"):
            yield run
    except BaseException as error:
        run.state = "failed" if isinstance(error, Exception) else "stopped"
        lease.wind_down()
        with suppress(LpgraphError):  # the next run then finds this one lost
            end(one_line(error) if run.state == "failed" else None)
        raise
    end()


def one_line(error: BaseException) -> str:
    text = str(error) if isinstance(error, LpgraphError) else repr(error)
    return " ".join(text.split())[:LONGEST_ERROR]
