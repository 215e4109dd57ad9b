{# The neighbours of the nodes with $ids, which are of one `side`. Column: ids, a list. #}
{% import "network.cypher" as net with context %}
UNWIND $ids AS id
MATCH (a) WHERE id(a) = id
MATCH {{ net.link('a', 'b', side=1 - side) }}
RETURN collect(DISTINCT id(b)) AS ids
