"""The verbs of a `Network` that store predictions and read them back."""

import logging
from typing import Any

import pandas as pd

from lpgraph.api import frames
from lpgraph.api.bound import Bound
from lpgraph.api.verbs import Nodes
from lpgraph.core.errors import InputError
from lpgraph.core.keys import as_keys
from lpgraph.scoring.cluster import Cluster, running_on
from lpgraph.scoring.parameters import Count, Parameter
lazy from lpgraph.jobs.clear import clear
lazy from lpgraph.jobs.run import Run
lazy from lpgraph.jobs.schedule import schedule, unschedule
lazy from lpgraph.jobs.task import DEFAULT_TYPE, Slot
lazy from lpgraph.jobs.write import write
lazy from lpgraph.store.stored import read_stored, stored_query

_TOP_K = Parameter.of("top_k", Count | None)
_REQUEST_OPTIONS = ("method", "top_k", "exclude", "among", "min_score", "fallback", "max_intermediate_degree")

log = logging.getLogger(__name__)


class Writing(Bound):
    def write(
        self,
        *,
        method: str | None = None,
        top_k: int | None = None,
        job: str | None = None,
        into: str | None = None,
        nodes: Nodes | None = None,
        exclude: Nodes | None = None,
        among: Nodes | None = None,
        min_score: float | None = None,
        fallback: str | None = None,
        max_intermediate_degree: int | None = None,
        cluster: Cluster | None = None,
        dry_run: bool = False,
        force: bool = False,
        **parameters: Any,
    ) -> Run:
        """Store each node's best new links as relationships, writing only what has changed.

        They are (source)-[:PREDICTED {score, rank, method, job}]->(target). From then on, deleting such a
        node needs DETACH DELETE, and patterns with no type, such as (n)--(), see them. A scheduled job
        uses its saved options, and refuses others.

        Parameters
        ----------
        top_k
            The most predictions for each source. By default 10.
        job
            The name that these predictions carry. By default the network's.
        into
            The relationship type. By default the one that the job has, else PREDICTED.
        nodes
            The keys of the only sources whose lists may change. By default, all nodes.
        dry_run
            Write nothing. Estimate the seconds and memory of scoring, and count the changes if that is quick.
        force
            Write even if the network has under half the links that it had at the last good run.
        **parameters
            The method's parameters. The other options are those of `predict`.

        Returns
        -------
        Run
            `created, updated, deleted, unchanged, skipped`, and the seconds of each stage.
        """
        with running_on(cluster):
            return write(self._slot(job), **_order(locals()), dry_run=dry_run, force=force)

    def stored(
        self, nodes: Nodes | None = None, *, job: str | None = None, top_k: int | None = None
    ) -> pd.DataFrame:
        """Read a job's predictions, without those that have since become links or been excluded.

        Parameters
        ----------
        job
            The job that wrote them. By default the one with the network's name.
        top_k
            The most predictions for each source. By default all that are stored.

        Returns
        -------
        DataFrame
            `source, target, score, rank, method`. The ranks count only the rows that are left.
        """
        slot, keys = self._slot(job), None if nodes is None else as_keys(nodes)
        if (found := slot.known()) is None:
            log.warning("job %r has stored nothing yet; `write` does that", slot.name)
        into = found.into if found else DEFAULT_TYPE
        rows = read_stored(slot.connection, slot.definition, slot.name, into, keys, _TOP_K.check(top_k))
        frame = frames.scored(*rows[:3], rank=rows.ranks, method=pd.Categorical(rows.methods))
        return frames.noted(frame, found.approximate if found else None, slot.definition.kind)

    def clear(self, job: str | None = None) -> int:
        """Delete a job's predictions, and count them. Unless it is scheduled, that frees its name.

        Parameters
        ----------
        job
            By default the job with the network's name.
        """
        found = self._slot(job).known()
        return clear(self._connection, found) if found else 0

    def schedule(
        self,
        when: str,
        *,
        timezone: str = "UTC",
        method: str | None = None,
        top_k: int | None = None,
        job: str | None = None,
        into: str | None = None,
        nodes: Nodes | None = None,
        exclude: Nodes | None = None,
        among: Nodes | None = None,
        min_score: float | None = None,
        fallback: str | None = None,
        max_intermediate_degree: int | None = None,
        **parameters: Any,
    ) -> None:
        """Have `lpgraph worker` write at set times. This replaces the job's earlier times and options.

        Parameters
        ----------
        when
            A cron line, such as "0 3 * * *" for every night at three.
        timezone
            The zone of that line, such as Europe/Paris.
        top_k
            The most predictions for each source. By default 10.
        job
            The name that the predictions carry. By default the network's.
        into
            The relationship type. By default the one that the job has, else PREDICTED.
        **parameters
            The method's parameters. The other options are those of `write`, but a cluster is the worker's.
        """
        if self.name is None:
            raise InputError("a worker can run only the jobs of a saved network; define it first")
        schedule(self._slot(job), when, timezone, **_order(locals()))

    def unschedule(self, job: str | None = None) -> None:
        """Take a job off the schedule. Its predictions stay.

        Parameters
        ----------
        job
            By default the job with the network's name.
        """
        unschedule(self._slot(job))

    def _stored_query(self, job: str | None = None) -> str:
        """The Cypher with which an application reads a job's predictions."""
        slot = self._slot(job)
        found = slot.known()
        return stored_query(slot.definition, slot.name, found.into if found else DEFAULT_TYPE)

    def _slot(self, job: str | None) -> Slot:
        return Slot.of(self._connection, self.definition, self.name, job)


def _order(arguments: dict[str, Any]) -> dict[str, Any]:
    """What `write` and `schedule` share. An option that is None was not given."""
    given = {name: arguments[name] for name in _REQUEST_OPTIONS if arguments[name] is not None}
    given |= {
        name: as_keys(given[name]) for name in given.keys() & {"exclude", "among"}
    }  # it may be a generator
    nodes = None if arguments["nodes"] is None else as_keys(arguments["nodes"])
    return {"into": arguments["into"], "nodes": nodes, "options": given | arguments["parameters"]}
