{#
A relationship at a node of one `side` that is neither among the network's nodes and of its type, nor a
job's prediction. Columns: key, type.
#}
{% import "network.cypher" as net with context %}
WITH COLLECT { MATCH (job:_LpgraphJob) RETURN [job.name, job.into] } AS jobs
MATCH (a:{{ net.label(side) }})-[r]-(b)
WHERE NOT (r:{{ net.types() }} AND b:{{ net.label(1 - side) }}) AND NOT coalesce([r.job, type(r)] IN jobs, false)
RETURN {{ net.key('a', side) }} AS key, type(r) AS type LIMIT 1
