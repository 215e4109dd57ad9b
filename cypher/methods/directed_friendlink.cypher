{# The walks of each length from 2, over the paths that a complete graph would have, and over length - 1. #}
{% import "traversals/spread.cypher" as walk with context %}
{% set totals = ['n'] %}

{% macro scores(scope) %}
{{ walk.levels(flow=false) }}
UNWIND [length IN range(2, size(levels)) WHERE length < n] AS length
WITH levels[length - 1] AS level, reduce(paths = length - 1.0, j IN range(2, length) | paths * (n - j)) AS possible
UNWIND level AS each
WITH each[0] AS y, sum(each[1] / possible) AS score
{% endmacro %}
