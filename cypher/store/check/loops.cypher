{# The relationships from a node to itself. Columns: count, example (a list of keys). #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n') }}-[:{{ net.types() }}]->(n)
RETURN count(*) AS count, [min({{ net.key('n') }})] AS example
