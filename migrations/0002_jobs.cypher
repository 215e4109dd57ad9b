// Jobs, with their schedules and leases, and the history of their runs.

CREATE CONSTRAINT lpgraph_job_name IF NOT EXISTS
FOR (job:_LpgraphJob) REQUIRE job.name IS UNIQUE;

CREATE CONSTRAINT lpgraph_run_holder IF NOT EXISTS
FOR (run:_LpgraphRun) REQUIRE run.holder IS UNIQUE;

CREATE INDEX lpgraph_run_job IF NOT EXISTS
FOR (run:_LpgraphRun) ON (run.job);
