{#
Note the $facts of $holder's run, and free the lease. $verdict is what the run says of the job's health:
'ok', 'failed' or null. $links is the size of the network, if it is one to keep up.
#}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.locked_job() }} WHERE job.holder = $holder
MATCH (run:_LpgraphRun {holder: $holder})
SET run += $facts
FOREACH (_ IN CASE $verdict WHEN 'ok' THEN [1] END |
  SET job.failures = 0, job.error = null, job.method = run.method, job.approximate = run.approximate,
      job.succeeded_at = {{ lease.now() }},
      job.links = coalesce($links, job.links),
      job.served_at = CASE WHEN job.served_at < run.started_at THEN run.started_at ELSE job.served_at END)
FOREACH (_ IN CASE $verdict WHEN 'failed' THEN [1] END |
  SET job.failures = job.failures + 1, job.error = run.error, job.failed_at = {{ lease.now() }})
REMOVE job.holder, job.lease_until
