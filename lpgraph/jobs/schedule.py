"""When jobs are due."""

import json
import logging
import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from lpgraph.core.errors import InputError, unknown
from lpgraph.core.keys import Key
from lpgraph.jobs.task import Slot, Task
from lpgraph.store.jobs import Job, claim, remove_schedule, save_schedule
from lpgraph.store.migrate import prepare

FIRST_RETRY_SECONDS = 30.0
LONGEST_RETRY_SECONDS = 3600.0

log = logging.getLogger(__name__)


def schedule(
    slot: Slot,
    cron: str,
    timezone: str,
    *,
    into: str | None,
    nodes: list[Key] | None,
    options: Mapping[str, Any],
) -> None:
    """Save a job for workers to run. The call replaces the times and the options that it had."""
    cron = " ".join(str(cron).split())
    next_time(cron, timezone, datetime.now(UTC).timestamp())
    before = slot.find(into)
    task = Task.of(slot, before and replace(before, options=None, nodes=None), into, nodes, options)
    saved = json.dumps(task.request.options())
    prepare(slot.connection)
    claim(slot.connection, slot.name, slot.network, task.into)
    owner = {"network": slot.network, "into": task.into}
    save_schedule(
        slot.connection, slot.name, cron=cron, timezone=timezone, options=saved, nodes=nodes, **owner
    )
    if before and before.options not in (None, saved):
        log.warning("job %r had other options, which these replace: %.300s", slot.name, before.options)
    if job := slot.find(task.into):
        due = datetime.fromtimestamp(due_at(job), ZoneInfo(timezone)).isoformat(" ", "seconds")
        log.info("job %r (%s) is next due at %s; `lpgraph worker` runs it", job.name, task.request.spec, due)


def unschedule(slot: Slot) -> None:
    if (job := slot.known()) and job.cron:
        prepare(slot.connection)
        remove_schedule(slot.connection, job.name)
    else:
        log.warning("job %r was not scheduled", slot.name)


def due_at(job: Job) -> float:
    """When a worker should run it: at the first time that no good run has served, but not before a retry.

    However many times were missed, they come to one run.
    """
    if job.cron is None:
        return math.inf
    failed_at = job.lease_until if job.abandoned else job.failed_at
    retry_at = failed_at + back_off(job.failures) if failed_at and job.failures else 0.0
    return max(next_time(job.cron, job.timezone, job.served_at), retry_at)


def back_off(failures: int) -> float:
    """The seconds to wait after this many failures in a row."""
    return min(FIRST_RETRY_SECONDS * 2.0 ** min(failures - 1, 32), LONGEST_RETRY_SECONDS)


def next_time(cron: str, timezone: str, after: float) -> float:
    """The first time of a cron line that is later than `after`, in Unix seconds."""
    try:
        zone = ZoneInfo(timezone)
    except KeyError, ValueError, TypeError, OSError:
        raise unknown("time zone", timezone, available_timezones()) from None
    try:
        times = (each.timestamp() for each in CronSim(cron, datetime.fromtimestamp(after, zone)))
        return next(time for time in times if time > after)  # in an hour that repeats, the first may be past
    except (CronSimError, StopIteration) as error:
        raise InputError(
            f"{cron!r} is no cron line ({str(error).lower() or 'it never comes'}); write minute, hour, "
            "day of month, month and day of week, as in '0 3 * * *'"
        ) from None
