{#
Give the lease to $holder for $seconds, if it is free or has run out. A run that an earlier holder left
unfinished is lost, and counts as a failure with the error $lost.
#}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.locked_job() }} WHERE job.holder IS NULL OR job.lease_until < {{ lease.now() }}
FOREACH (lane IN $lanes | {{ lease.lock('lane') }})
WITH job
CALL (job) {
  MATCH (run:_LpgraphRun {job: $job}) WHERE run.state = 'running'
  SET run.state = 'lost', run.error = $lost,
      job.failures = job.failures + 1, job.failed_at = coalesce(job.lease_until, run.started_at), job.error = $lost
}
SET job.holder = $holder, job.lease_until = {{ lease.now() }} + $seconds
