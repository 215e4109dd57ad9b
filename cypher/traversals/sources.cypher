{# The keys of all sources, in order, as one list. #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('x', test=net.key('x') ~ ' IS NOT NULL') }}
WITH {{ net.key('x') }} AS key ORDER BY key
RETURN collect(key) AS keys
