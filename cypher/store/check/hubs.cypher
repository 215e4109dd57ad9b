{# The nodes of one `side` with over $degree neighbours. Columns: count, example (the largest's key, in a list). #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n', side) }} WHERE {{ net.degree_bound('n') }} > $degree
WITH n, {{ net.degree('n', side=1 - side) }} AS degree WHERE degree > $degree
WITH n ORDER BY degree DESC
RETURN count(*) AS count, collect({{ net.key('n', side) }})[..1] AS example
