{# Once $holder has removed its predictions: remove $job and its runs. A scheduled one stays, with no size to keep up. #}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.locked_job() }} WHERE job.holder = $holder
REMOVE job.links
WITH job WHERE job.cron IS NULL
CALL () {
  MATCH (run:_LpgraphRun {job: $job})
  DELETE run
}
DELETE job
