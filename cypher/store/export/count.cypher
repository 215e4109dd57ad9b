{# The number of nodes on one `side` of the network. Column: count. #}
{% import "network.cypher" as net with context %}
MATCH {{ net.node('n', side) }}
RETURN count(*) AS count
