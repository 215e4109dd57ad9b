"""Runs a job: export, score, compare, and write the difference."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from lpgraph.core.errors import LpgraphError
from lpgraph.core.keys import Key
from lpgraph.jobs.clear import sweep
from lpgraph.jobs.refresh import Refresh
from lpgraph.jobs.run import Run, recorded
from lpgraph.jobs.task import Slot, Task
from lpgraph.scoring.worker import QUICK_SECONDS, Worker
from lpgraph.store.export import for_request
from lpgraph.store.jobs import Job, claim
from lpgraph.store.lease import Lease
from lpgraph.store.migrate import prepare
from lpgraph.store.predictions import Predictions

# A network of at least this many links is not expected to halve between two runs.
GUARDED_LINKS = 1_000


def write(
    slot: Slot,
    *,
    into: str | None,
    nodes: list[Key] | None,
    options: Mapping[str, Any],
    dry_run: bool,
    force: bool,
) -> Run:
    """`options` are those of `Request` that the caller gave."""
    job = slot.find(into)
    task = Task.of(slot, job, into, nodes, options)
    if dry_run:
        run = Run(slot.name, state="dry run")
        with run.timing("seconds"):
            perform(task, run, None, None if force else job)
        return run
    prepare(slot.connection)
    claim(slot.connection, slot.name, slot.network, task.into)
    with Lease.take(slot.connection, slot.name) as lease:
        task = Task.of(slot, lease.job, task.into, nodes, options)  # the job may have changed meanwhile
        with recorded(lease, whole=nodes is None) as run:
            perform(task, run, lease, None if force else lease.job)
    return run


def perform(task: Task, run: Run, lease: Lease | None, before: Job | None) -> None:
    """Fill in `run`. With no lease it is a dry run. The network may not have shrunk much since `before`."""
    connection, definition, request = task.slot.connection, task.slot.definition, task.request
    run.method = str(request.spec)
    if task.nodes == []:
        return
    with run.timing("export_seconds"):
        export = partial(for_request, connection, definition, request, task.nodes)
        graph, nodes = lease.patiently(export) if lease else export()
    run.links = graph.link_count
    if before and graph.whole is None:
        _refuse_shrunken(before, run.links)

    worker = Worker(graph, nodes.keys)
    sources = worker.sources(task.nodes)
    run.sources = len(sources)
    estimate = None if lease else worker.estimate(sources, request)
    if estimate is None or estimate.seconds <= QUICK_SECONDS:
        with run.timing("score_seconds"):
            run.approximate, stream = worker.approximate(request), worker.lists(sources, request)
        predictions = Predictions(connection, task.slot.name, task.into)
        Refresh(predictions, lease, definition, nodes, list(map(str, request.specs))).apply(stream, run)
        # If the type holds just the rows that were compared, no list of a departed source is left.
        if task.nodes is None and not (lease and predictions.type_count() == run.stored):
            with run.timing("compare_seconds"):
                run.add(
                    deleted=sweep(predictions, lease, definition) if lease else predictions.count(definition)
                )
    else:
        run.state, run.approximate = "estimate", request.approximate
        run.created = run.updated = run.deleted = run.unchanged = run.skipped = None
    if estimate is not None:
        run.score_seconds, run.memory_gb = float(estimate.seconds), float(estimate.memory) / 1e9


def _refuse_shrunken(job: Job, links: int) -> None:
    if job.links >= GUARDED_LINKS and links < job.links / 2:
        raise LpgraphError(
            f"the network has {links:,} links, and had {job.links:,} at the last good run of job "
            f"{job.name!r}, so nothing was written; if it is not being reloaded, write once with force"
        )
