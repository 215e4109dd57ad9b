{# The keys of one `side` that are not of its commonest usable type. Columns: count, example (a list of keys). #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n', side, net.key('n', side) ~ ' IS NOT NULL') }}
WITH {{ net.key('n', side) }} AS key
WITH key IS :: INTEGER AS integer, key IS :: STRING AS string, count(*) AS count, min(key) AS example
ORDER BY integer OR string DESC, count DESC, integer
WITH collect({usable: integer OR string, count: count, example: example}) AS types
UNWIND CASE WHEN types[0].usable THEN tail(types) ELSE types END AS odd
RETURN sum(odd.count) AS count, [min(odd.example)] AS example
