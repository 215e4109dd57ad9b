"""Removes what jobs have written."""

import logging

from lpgraph.core.progress import progress
from lpgraph.jobs.batches import Batches
from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.failures import TransactionMemoryError
from lpgraph.store.jobs import Job, all_jobs, remove_schedule
from lpgraph.store.lease import Lease
from lpgraph.store.migrate import prepare
from lpgraph.store.predictions import Predictions

SWEEP_SOURCES = 200_000

log = logging.getLogger(__name__)


def clear(connection: Connection, job: Job, *, unschedule: bool = False) -> int:
    """Delete a job's predictions and count them. Its name and history go too, unless it stays scheduled."""
    prepare(connection)
    with Lease.take(connection, job.name) as lease:
        lease.job.require_owner(job.network)
        if unschedule:
            remove_schedule(connection, job.name)
        elif lease.job.cron:
            log.warning("job %r is still scheduled, so it will write again; unschedule ends that", job.name)
        deleted = sweep(Predictions(connection, job.name, lease.job.into), lease)
        lease.note("remove")
    return deleted


def forget_jobs(connection: Connection, network: str) -> None:
    """Remove the jobs of a saved network, with their schedules, predictions and runs."""
    for job in all_jobs(connection):
        if job.network == network:
            clear(connection, job, unschedule=True)


def sweep(predictions: Predictions, lease: Lease, outside: Definition | None = None) -> int:
    """Delete a job's lists, or only those of nodes that are no source of a network, and count their rows."""
    batches, most, deleted = Batches(), SWEEP_SOURCES, 0

    def delete(batch: slice) -> None:
        nonlocal deleted
        deleted += (rows := predictions.delete(lease, ids[batch]))
        advance(rows)

    with progress("Deleting", None) as advance:
        while True:
            try:
                ids, sizes = lease.patiently(predictions.owners, outside, most)
            except TransactionMemoryError:
                if not (most := most // 4):
                    raise
                continue
            batches.run(delete, sizes)
            if len(ids) < most:
                return deleted
