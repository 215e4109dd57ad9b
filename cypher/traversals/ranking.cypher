{# Filters, order and the cut, for every method. Rows hold a candidate y of the source x, and its score. #}
{% import "network.cypher" as net with context %}

{% set top_k = 'toInteger($top_k)' %}

{# Expression: a score's leading 33 bits. Ranks ignore the rest, which depends on the order of a sum. #}
{% macro comparable(score) %}1048577.0 * {{ score }} - (1048577.0 * {{ score }} - {{ score }}) + 0.0{% endmacro %}

{% macro _among() %}{{ query.option('among') and net.key('y', 1) ~ ' IN ' ~ query.option('among') }}{% endmacro %}

{# Test: y may be suggested to x, by the definition and by the request. #}
{% macro wanted() %}
  {% set exclude = query.option('exclude') %}
  {{- net.all(
    '' if network.target_label else 'y <> x',
    _among(),
    exclude and 'NOT coalesce(' ~ net.key('y', 1) ~ ' IN ' ~ exclude ~ ', false)',
    net.suggestible('x', 'y')
  ) -}}
{% endmacro %}

{# Test: the parts of `wanted` that can rule out most candidates, for use before costly work. #}
{% macro eligible() %}{{ net.all(_among(), net.passes('y', network.candidate_where), net.same_tenant('x', 'y')) }}{% endmacro %}

{#
Clause: keeps the best rows, in order, with y's key as `target`. Sorting comes first, so that keys are read
and pairs are tested only until the list is full.
#}
{% macro best() %}
  {% set least = query.option('min_score') %}
  {% if least and query.route == 'procedure' %}{% set least = 'coalesce(' ~ comparable(least) ~ ', -Infinity)' %}{% endif %}
WITH y, score, {{ comparable('score') }} AS standing ORDER BY standing DESC{{ net.where(least and 'standing >= ' ~ least) }}
WITH y, score, standing, {{ net.key('y', 1) }} AS target ORDER BY standing DESC, target
WHERE {{ wanted() }}
WITH y, score, standing, target ORDER BY standing DESC, target LIMIT {{ top_k }}
{% endmacro %}

{#
Clause: binds `bar`, a score that `top_k` candidates are sure to beat, or 0. The caller gives rows of y.
`at_most` and `at_least` bound a score that is never negative, and `likely` estimates it. The first is worked
out for all candidates, the estimate for the best 20 per place in the list, and the lower bound for one per place.
#}
{% macro bar(variables, at_most, likely, at_least) %}
CALL ({{ variables | join(', ') }}) {
  {{ caller() }}
  WITH * ORDER BY {{ at_most }} DESC LIMIT 20 * {{ top_k }}
  WITH *, {{ likely }} AS likely ORDER BY likely DESC
  WHERE {{ wanted() }}
  WITH * LIMIT {{ top_k }}
  WITH {{ at_least }} AS certain ORDER BY certain DESC
  RETURN 0.999999 * coalesce(collect(certain)[{{ top_k }} - 1], 0.0) AS bar
}
{% endmacro %}
