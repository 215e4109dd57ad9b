"""The jobs that a database holds, and the history of their runs."""

from dataclasses import dataclass
from typing import Any

from lpgraph.core.errors import InputError, unknown
from lpgraph.core.keys import Key
from lpgraph.store.connection import Connection
from lpgraph.store.migrate import is_set_up
from lpgraph.store.queries import render


@dataclass(frozen=True)
class Job:
    """A job as it was read at the moment `now`. Times are Unix seconds on the database's clock."""

    name: str
    network: str
    """The network's name, or the JSON of a definition that is not saved."""
    into: str
    now: float
    runs: int = 0
    """How many have ever begun."""

    cron: str | None = None
    timezone: str = "UTC"
    options: str | None = None
    """The JSON of `Request.options`, if it is scheduled."""
    nodes: list[Key] | None = None
    served_at: float = 0.0
    """No scheduled time up to this one still needs a run."""

    succeeded_at: float | None = None
    method: str | None = None
    approximate: str | None = None
    links: int = 0
    """The size of the network in the last good run."""
    failures: int = 0
    """Since the last good run."""
    failed_at: float | None = None
    error: str | None = None

    holder: str | None = None
    lease_until: float = 0.0

    @property
    def running(self) -> bool:
        return self.holder is not None and self.now <= self.lease_until

    @property
    def abandoned(self) -> bool:
        """Whether the last holder of its lease has neither renewed nor freed it."""
        return self.holder is not None and not self.running

    def require_owner(self, network: str, into: str | None = None) -> None:
        if network != self.network:
            owner = "a network that is not saved" if self.network[0] == "{" else f"network {self.network!r}"
            raise InputError(
                f"job {self.name!r} belongs to {owner}; choose another job name, or clear it from there"
            )
        if into not in (None, self.into):
            raise InputError(
                f"job {self.name!r} writes {self.into!r}, not {into!r}; choose another job name, "
                f"or {'unschedule and ' if self.cron else ''}clear it first"
            )


def all_jobs(connection: Connection) -> list[Job]:
    """In name order."""
    rows = connection.read(render("store/jobs/list", one=False)) if is_set_up(connection) else []
    return [Job(**row["job"]) for row in rows]


def find_job(connection: Connection, name: str) -> Job | None:
    rows = (
        connection.read(render("store/jobs/list", one=True), {"job": name}) if is_set_up(connection) else []
    )
    return Job(**rows[0]["job"]) if rows else None


def unknown_job(connection: Connection, name: str) -> InputError:
    return unknown("job", name, [job.name for job in all_jobs(connection)])


def claim(connection: Connection, name: str, network: str, into: str) -> None:
    """Give a name to a network and a type, unless it is taken."""
    connection.repeatable(render("store/jobs/claim"), {"job": name, "network": network, "into": into})


def save_schedule(connection: Connection, name: str, **schedule: Any) -> None:
    """Set `cron`, `timezone`, `options` and `nodes`, if the job has this `network` and `into`."""
    connection.repeatable(render("store/jobs/schedule"), {"job": name, **schedule})


def remove_schedule(connection: Connection, name: str) -> None:
    connection.repeatable(render("store/jobs/unschedule"), {"job": name})


def recent_runs(connection: Connection, name: str | None) -> list[dict[str, Any]]:
    """Of one job or of all, the newest first."""
    rows = connection.read(render("store/jobs/runs"), {"job": name}) if is_set_up(connection) else []
    return [row["run"] for row in rows]
