{# How a job's predictions are spelt. The context has `network`, the Definition, and `into`, their type. #}
{% import "network.cypher" as net with context %}

{# Pattern: the prediction p of the job whose name is the expression `job`. #}
{% macro prediction(a, b='', job='$job') %}({{ a }})-[p:{{ into | quote }} {job: {{ job }}}]->({{ b }}){% endmacro %}

{# Test: x, which may be any node, is in the network. #}
{% macro member(x, side) %}{{ net.all(x ~ ':' ~ net.label(side), net.inside(x)) }}{% endmacro %}

{# Test: any node b may be suggested to the source a, as the data is now. #}
{% macro valid(a, b) %}{{ net.all(member(b, 1), net.suggestible(a, b)) }}{% endmacro %}
