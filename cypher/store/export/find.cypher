{# The nodes of one `side` that have $keys. Columns: ids and keys, lists that run in step. #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n', side, net.key('n', side) ~ ' IN $keys') }}
RETURN collect(id(n)) AS ids, collect({{ net.key('n', side) }}) AS keys
