{# 1 for each follower of x. #}
{% import "network.cypher" as net with context %}
{% set totals = [] %}

{% macro scores(scope) %}
MATCH {{ net.link('x', 'y', 'in') }}
WITH DISTINCT y, 1.0 AS score
{% endmacro %}
