{#
The nodes that have a list of $job. If there is a `network`, only those that are no source of it; these are
found by a scan of all nodes if `by_nodes`, else of all relationships of the type.
Columns: ids and counts, the length of each list, for $most nodes at most. If `total`: only count, of them all.
#}
{% import "network.cypher" as net with context %}
{% import "store/predictions/macros.cypher" as job with context %}
{% set departed = network and 'NOT coalesce(' ~ job.member('a', 0) ~ ' AND ' ~ net.key('a') ~ ' IS NOT NULL, false)' %}
{% if by_nodes %}
MATCH (a){{ net.where(departed) }}
WITH a SKIP 0  {# Keeps the planner from starting at the relationships. #}

MATCH {{ job.prediction('a') }}
{% else %}
MATCH {{ job.prediction('a') }}{{ net.where(departed) }}
{% endif %}
{% if total %}
RETURN count(*) AS count
{% else %}
WITH DISTINCT a LIMIT $most
RETURN collect(id(a)) AS ids, collect(COUNT { {{ job.prediction('a') }} }) AS counts
{% endif %}
