{# The number of y's followers. Only a node with enough relationships to make the list has them counted. #}
{% import "network.cypher" as net with context %}
{% import "traversals/ranking.cypher" as ranking with context %}
{% set totals = [] %}

{% macro scores(scope) %}
  {% set followers = 'toFloat(' ~ net.degree('y', 'in') ~ ')' %}
  {% if query.route == 'pairs' %}
UNWIND asked AS y
  {% else %}
MATCH {{ net.node('y', 1, ranking.eligible()) }}
WITH y, {{ net.degree_bound('y', 'in') }} AS at_most
WITH collect(y) AS nodes, collect(at_most) AS bounds
    {% call ranking.bar(scope + ['nodes', 'bounds'], 'bounds[place]', 'bounds[place]', followers) %}
UNWIND range(0, size(nodes) - 1) AS place
WITH place, nodes[place] AS y
    {% endcall %}
UNWIND [place IN range(0, size(nodes) - 1) WHERE bounds[place] >= bar | nodes[place]] AS y
  {% endif %}
WITH y, {{ followers }} AS score
{% endmacro %}
