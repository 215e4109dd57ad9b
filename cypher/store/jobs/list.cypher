{# Every job by name, or only $job if `one`. Column: job, a map of its properties and the database's time. #}
{% import "store/lease/macros.cypher" as lease %}
MATCH (job:_LpgraphJob{{ ' {name: $job}' if one }})
RETURN job {.*, now: {{ lease.now() }}} AS job
ORDER BY job.name
