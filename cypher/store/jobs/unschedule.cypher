{# Take $job off the schedule. #}
MATCH (job:_LpgraphJob {name: $job})
REMOVE job.cron, job.timezone, job.options, job.nodes, job.served_at
