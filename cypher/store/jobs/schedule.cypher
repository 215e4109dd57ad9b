{#
Save the $cron line and its $timezone, with the $options (JSON) and $nodes of its runs. Times count from now
only if they are new, so saving the same again forgets no missed time. New options end a back-off.
#}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.locked_job() }} WHERE job.network = $network AND job.into = $into
WITH job, job.cron = $cron AND job.timezone = $timezone AS same_times,
     job.options = $options AND coalesce(job.nodes, false) = coalesce($nodes, false) AS same_work
SET job.served_at = CASE WHEN same_times THEN job.served_at ELSE {{ lease.now() }} END,
    job.failed_at = CASE WHEN same_work THEN job.failed_at END,
    job.cron = $cron, job.timezone = $timezone, job.options = $options, job.nodes = $nodes
