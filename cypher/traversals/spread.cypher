{# Walks along out-arcs, a level at a time. Cypher cannot aggregate in a loop, so each step is written out. #}
{% import "network.cypher" as net with context %}

{#
Clauses: bind `levels`, which has for each of `max_length` steps a list of [node, what it receives].
x starts with 1. As a `flow`, a node splits its amount among its arcs, and passes on only what it received
first. Otherwise it sends all that it receives along every arc, which counts walks.
#}
{% macro levels(flow) %}
  {% set length = query.value('max_length') %}
WITH *, [[x, 1.0]] AS front, [] AS levels{{ ', [x] AS seen' if flow }}
  {% for step in range(1, query.largest('max_length') + 1) %}
CALL (front) {
  UNWIND front AS each
  WITH each[0] AS v, each[1] AS amount
  WITH amount, {{ net.neighbours('v', 'out') }} AS onward
  WITH onward, amount{{ ' / toFloat(size(onward))' if flow }} AS share
  UNWIND onward AS next
  WITH next, sum(share) AS total
  RETURN collect([next, total]) AS arrived
}
WITH levels + [arrived] AS levels{{ ', seen' if flow }}, CASE WHEN {{ step }} < {{ length }} THEN {{ '[each IN arrived WHERE NOT each[0] IN seen]' if flow else 'arrived' }} ELSE [] END AS front
    {% if flow %}
WITH levels, front, seen + [each IN front | each[0]] AS seen
    {% endif %}
  {% endfor %}
{% endmacro %}
