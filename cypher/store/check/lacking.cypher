{# The nodes of one `side` that lack the property `name`. Columns: count, example (a list of keys). #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n', side, 'n.' ~ name | quote ~ ' IS NULL') }}
RETURN count(*) AS count, [min({{ net.key('n', side) }})] AS example
