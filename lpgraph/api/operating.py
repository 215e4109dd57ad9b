"""The verbs of a `Database` that run jobs and report on them."""

import pandas as pd

from lpgraph.scoring.cluster import Cluster
from lpgraph.store.connection import Connection
lazy from lpgraph.jobs.daemon import work
lazy from lpgraph.jobs.listing import list_jobs, list_runs
lazy from lpgraph.jobs.logs import LogFormat, logging_as


class Operating:
    _connection: Connection

    def jobs(self) -> pd.DataFrame:
        """List the jobs, scheduled or not.

        Returns
        -------
        DataFrame
            `job, network, into, method, schedule, state, healthy, last_good_run, next_run, error`.
            The state is new, running, ok, failed or overdue.
        """
        return list_jobs(self._connection)

    def runs(self, job: str | None = None) -> pd.DataFrame:
        """List the last 100 runs of each job, the newest first.

        Parameters
        ----------
        job
            List only this job's runs.

        Returns
        -------
        DataFrame
            The fields of a `Run`, with `run, started_at, worker, error`. The state is running, ok, failed,
            stopped or lost.
        """
        return list_runs(self._connection, job)

    def worker(
        self, *, once: bool = False, log_format: LogFormat = "plain", cluster: Cluster | None = None
    ) -> None:
        """Run scheduled jobs as they fall due, until SIGTERM or Ctrl-C. Several workers share the jobs.

        Parameters
        ----------
        once
            Run the jobs that are due now and then end, with an error if one failed.
        log_format
            plain, or json for one object a line. The log goes to stderr.
        cluster
            Score on dask: a private scheduler's address, such as tcp://host:8786, or in Python a Client.
        """
        with logging_as(log_format):
            work(self._connection, once=once, cluster=cluster)
