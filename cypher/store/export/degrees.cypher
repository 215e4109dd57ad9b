{#
The undirected degree and strength of nodes of one `side`. If `listed`: ids, degrees and strengths, lists
that run in step, for the nodes with $ids. If not: degrees and strengths, summed over the whole side.
#}
{% import "network.cypher" as net with context %}
{% if listed %}
UNWIND $ids AS id
MATCH (a) WHERE id(a) = id
{% else %}
MATCH {{ net.node('a', side) }}
{% endif %}
{% if network.weighted %}
CALL (a) {
  {{ net.weighted_links('a', 'b', 'weight', side=1 - side) | indent(2) }}
  RETURN count(b) AS degree, sum(weight) AS strength
}
{% else %}
WITH a, {{ net.degree('a', side=1 - side) }} AS degree
{% endif %}
{% set gather = 'collect' if listed else 'sum' %}
RETURN {{ 'collect(id(a)) AS ids, ' if listed }}{{ gather }}(degree) AS degrees,
       {{ gather }}({{ 'strength' if network.weighted else 'degree' }}) AS strengths
