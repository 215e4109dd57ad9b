{# The flow that each node receives. It passes on only what came from the level before its own. #}
{% import "traversals/spread.cypher" as walk with context %}
{% set totals = [] %}

{% macro scores(scope) %}
{{ walk.levels(flow=true) }}
UNWIND levels AS level
UNWIND level AS each
WITH each[0] AS y, sum(each[1]) AS score
{% endmacro %}
