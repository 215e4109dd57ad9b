"""Jobs and runs as tables."""

import json
from typing import Any

import pandas as pd

from lpgraph.jobs.run import Run
from lpgraph.jobs.schedule import due_at
from lpgraph.store.connection import Connection
from lpgraph.store.jobs import Job, all_jobs, find_job, recent_runs, unknown_job
from lpgraph.store.lease import LOST

# A job is overdue once no worker has begun it for this long.
GRACE_SECONDS = 300.0

JOB_COLUMNS = [
    "job",
    "network",
    "into",
    "method",
    "schedule",
    "state",
    "healthy",
    "last_good_run",
    "next_run",
    "error",
]
_FIGURES = [name for name in vars(Run("")) if name not in ("job", "state", "memory_gb")]
RUN_COLUMNS = ["job", "run", "state", "started_at", *_FIGURES, "worker", "error"]
_COUNTS = ["created", "updated", "deleted", "unchanged", "skipped", "sources", "links"]


def list_jobs(connection: Connection) -> pd.DataFrame:
    frame = pd.DataFrame(map(_row, all_jobs(connection)), columns=JOB_COLUMNS).astype({"healthy": bool})
    return _with_times(frame, "last_good_run", "next_run")


def list_runs(connection: Connection, job: str | None) -> pd.DataFrame:
    if job is not None and find_job(connection, job) is None:
        raise unknown_job(connection, job)
    frame = pd.DataFrame(recent_runs(connection, job), columns=RUN_COLUMNS)
    # The history learns of a lost run only from the next one.
    abandoned = [each.name for each in all_jobs(connection) if each.abandoned]
    lost = frame["job"].isin(abandoned) & (frame["state"] == "running")
    frame = frame.astype({"error": object, **dict.fromkeys(_COUNTS, "Int64")})
    frame.loc[lost, ["state", "error"]] = ["lost", LOST]
    return _with_times(frame, "started_at")


def state(job: Job) -> str:
    if job.running:
        return "running"
    if job.failures or job.abandoned:
        return "failed"
    if job.now > due_at(job) + GRACE_SECONDS:
        return "overdue"
    return "ok" if job.succeeded_at else "new"


def _row(job: Job) -> dict[str, Any]:
    return {
        "job": job.name,
        "network": job.network,
        "into": job.into,
        "method": json.loads(job.options)["method"] if job.options else job.method,
        "schedule": job.cron and f"{job.cron} {job.timezone}",
        "state": state(job),
        "healthy": state(job) not in ("failed", "overdue") and not job.failures,
        "last_good_run": job.succeeded_at,
        "next_run": due_at(job) if job.cron else None,
        "error": LOST if job.abandoned else job.error,
    }


def _with_times(frame: pd.DataFrame, *names: str) -> pd.DataFrame:
    times = {name: pd.to_datetime(frame[name].astype(float) // 1, unit="s", utc=True) for name in names}
    return frame.assign(**times)
