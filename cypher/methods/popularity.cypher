{# The number of y's followers. Only a node with enough relationships to make the list has them counted. #}
{% import "network.cypher" as net with context %}
{% import "traversals/ranking.cypher" as ranking with context %}
{% set totals = [] %}

{% macro scores(scope) %}
  {% set followers = 'toFloat(' ~ net.degree('y', 'in') ~ ')' %}
  {% if query.route == 'pairs' %}
UNWIND asked AS y
  {% else %}
    {% set among = query.option('among') %}
    {% set everyone = 'MATCH ' ~ net.node('y', 1, net.all(among and net.key('y', 1) ~ ' IN ' ~ among, net.same_tenant('x', 'y'))) %}
    {% call ranking.bar(scope, net.degree_bound('y', 'in'), followers, 1) %}{{ everyone }}{% endcall %}
{{ everyone }}
WHERE {{ net.degree_bound('y', 'in') }} >= bar
  {% endif %}
WITH y, {{ followers }} AS score
{% endmacro %}
