"""What a run is to write, from a call's options and those that its job has saved."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key
from lpgraph.scoring.request import Request
from lpgraph.store import catalog
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.export_around import find_seeds
from lpgraph.store.jobs import Job, find_job, unknown_job
from lpgraph.store.queries import quote

DEFAULT_TYPE = "PREDICTED"
LIVE_OPTIONS = {"engine", "timeout"}


@dataclass(frozen=True)
class Slot:
    """A network's claim to a job name. Make one with `of`."""

    connection: Connection
    definition: Definition
    network: str
    """As `Job.network`."""
    name: str

    @classmethod
    def of(cls, connection: Connection, definition: Definition, network: str | None, job: str | None) -> Slot:
        if (name := network if job is None else job) is None:
            raise InputError("a network that is not saved has no job of its own; name one with job")
        return cls(connection, definition, network or definition.to_json(), catalog.check_name(name, "job"))

    def find(self, into: str | None = None) -> Job | None:
        """The job, if there is one. One that belongs to another network or type is an error."""
        if job := find_job(self.connection, self.name):
            job.require_owner(self.network, into)
        return job

    def known(self) -> Job | None:
        """The same, but only the network's own name may have no job yet: any other could be misspelt."""
        job = self.find()
        if job is None and self.name != self.network:
            raise unknown_job(self.connection, self.name)
        return job


@dataclass(frozen=True)
class Task:
    slot: Slot
    into: str
    request: Request
    nodes: list[Key] | None
    """The sources, or None for all."""

    @classmethod
    def of(
        cls,
        slot: Slot,
        job: Job | None,
        into: str | None,
        nodes: list[Key] | None,
        options: Mapping[str, Any],
    ) -> Task:
        """Check a call against the database. It may leave out the options of `job`, but not change them."""
        for name in options.keys() & LIVE_OPTIONS:
            raise InputError(
                f"{name} is an option of live queries, and a job runs in the worker; leave it out"
            )
        shape = slot.definition.kind, slot.definition.weighted
        saved = json.loads(job.options) if job and job.options else {}
        request = Request.of(*shape, **saved | dict(options))
        if job:
            job.require_owner(slot.network, into)
            into, nodes = job.into, job.nodes if nodes is None else nodes
        scheduled, asked = Request.of(*shape, **saved).options() if saved else {}, request.options()
        for name, value in scheduled.items():
            if asked[name] != value:
                raise InputError(
                    f"job {slot.name!r} is scheduled with {name}={value!r:.80}, and takes no other options; "
                    "experiment under another job name, or schedule it anew"
                )
        into = DEFAULT_TYPE if into is None else into
        quote(into)
        catalog.refuse_input_type(slot.connection, into, slot.definition)
        find_seeds(slot.connection, slot.definition, nodes or (), ())
        return cls(slot, into, request, nodes)
