{# The keys that several nodes of one `side` hold. Columns: count, example (a list of keys). #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n', side, net.key('n', side) ~ ' IS NOT NULL') }}
WITH {{ net.key('n', side) }} AS key, count(*) AS holders WHERE holders > 1
RETURN count(*) AS count, [min(key)] AS example
