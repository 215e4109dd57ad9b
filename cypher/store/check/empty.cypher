{# Whether the filters leave no link, or no node that can be suggested. Columns: no_link, no_candidate. #}
{% import "network.cypher" as net with context %}
RETURN NOT EXISTS { MATCH {{ net.node('a') }} MATCH {{ net.link('a', 'b', 'out') }} } AS no_link,
       NOT EXISTS { MATCH {{ net.node('b', 1, net.candidate('b')) }} } AS no_candidate
