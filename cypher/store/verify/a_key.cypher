{# The key of any one node of a `side`. Column: key. #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n', side, net.key('n', side) ~ ' IS NOT NULL') }}
RETURN {{ net.key('n', side) }} AS key LIMIT 1
