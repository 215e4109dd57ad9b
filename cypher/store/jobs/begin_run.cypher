{# Note that $holder has begun a run on the machine and process $worker, and keep only the last $kept runs. #}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.locked_job() }} WHERE job.holder = $holder
MERGE (run:_LpgraphRun {holder: $holder})
ON CREATE SET job.runs = job.runs + 1, run.job = $job, run.state = 'running', run.worker = $worker,
              run.started_at = {{ lease.now() }}
SET run.run = job.runs
WITH job
MATCH (old:_LpgraphRun {job: $job}) WHERE old.run <= job.runs - $kept
DELETE old
