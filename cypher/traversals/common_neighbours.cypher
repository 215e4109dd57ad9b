{#
The traversal x - z - y behind every formula, as lists.cypher describes a method's file. Each neighbour's
distinct neighbours are collected once, so that degrees are exact on untidy data at no extra cost.
#}
{% import "network.cypher" as net with context %}
{% import "quantities/node.cypher" as node with context %}
{% import "traversals/ranking.cypher" as ranking with context %}
{% import "traversals/refusals.cypher" as refusals with context %}

{% set formula = query.stages %}
{% set uses = formula.quantities %}
{% set direction = formula.direction %}
{% set given_pairs = query.route == 'pairs' %}
{% set totals = ['n', 'm', 'kbar'] | select('in', uses) | list %}
{% set inner = 'gz' in uses or 'hz' in uses %}

{# Clauses: bind v's neighbours, and its quantities among `names`. `weight` is the quantity of its onward link. #}
{% macro at(v, names, weight='') %}
{{ node.links(v, direction, query.value('exponent') if weight in names or 's' ~ v in names else '') }}
  {% if 't' ~ v in names %}{{ node.triangles(v) }}{% endif %}
  {% if 'c' ~ v in names and v != 'y' %}
WITH *, {{ v }}.{{ formula.community | quote }} AS c{{ v }}
  {% endif %}
{% endmacro %}

{# The same for y, whose neighbours are listed only if its degree is not enough. #}
{% macro at_y(names) %}
  {% if 'ty' in names or 'sy' in names %}{{ at('y', names) }}
  {% elif 'ky' in names %}
WITH *, toFloat({{ net.degree('y') }}) AS ky
  {% endif %}
{% endmacro %}

{# Clauses: a row for each neighbour b of a, with the link's weight if the formula uses it. #}
{% macro step(a, b) %}
  {% if 'w' ~ a ~ b in uses %}
UNWIND range(0, size({{ a }}_links) - 1) AS {{ b }}_place
WITH *, {{ a }}_links[{{ b }}_place] AS {{ b }}, {{ a }}_weights[{{ b }}_place] AS w{{ a }}{{ b }}
  {% else %}
UNWIND {{ a }}_links AS {{ b }}
  {% endif %}
{% endmacro %}

{# Test: a quick one that y has to pass to be listed. #}
{% macro worth_scoring() -%}
  {{ net.all('y <> x', 'NOT y IN x_links' if network.kind == 'undirected' else '', ranking.eligible()) }}
{%- endmacro %}

{# Clauses: a row for each path x - z - y, with all that the formula's terms name. #}
{% macro paths() %}
  {% set most = query.option('max_intermediate_degree') %}
{{ step('x', 'z') }}
  {% if given_pairs %}
WITH * WHERE {{ net.linked('z', 'goal', direction) }}
  {% endif %}
  {% if most %}
WITH * WHERE CASE WHEN {{ net.degree_bound('z', direction) }} <= {{ most }} THEN true ELSE {{ net.degree('z', direction, limit=most ~ ' + 1') }} <= {{ most }} END
  {% endif %}
{{ at('z', uses, 'wzy') }}
  {% for name, value in formula.at_z.items() %}
WITH *, {{ value }} AS {{ name }}
  {% endfor %}
  {% set together = inner or ['ky', 'ty', 'sy'] | select('in', formula.in_terms) | list %}
  {% set carried = formula.at_z | list + ['kz', 'tz', 'sz', 'cz', 'wxz', 'wzy'] | select('in', uses) | list %}
  {% if inner %}
WITH *, [other IN z_links WHERE other IN x_links] AS inner
  {% endif %}
{{ step('z', 'y') }}
  {% if given_pairs %}
WITH * WHERE y = goal
  {% endif %}
  {% if together %}
WITH y, collect([z, kz, {{ 'inner' if inner else 'null' }}{% for name in carried %}, {{ name }}{% endfor %}]) AS paths{{ ', collect(z) AS common' if 'gz' in uses }}
    {% if not given_pairs %}
WHERE {{ worth_scoring() }}
    {% endif %}
{{ at_y(formula.in_terms) }}
UNWIND paths AS path
    {% for name in carried %}
WITH *, path[{{ loop.index + 2 }}] AS {{ name }}
    {% endfor %}
    {% if 'gz' in uses %}
WITH *, CASE WHEN size(paths) = 1 THEN 0.0 ELSE toFloat(size([other IN common WHERE other IN path[2]])) END AS gz
    {% endif %}
    {% if 'hz' in uses %}
WITH *, CASE WHEN size(paths) = 1 THEN 0.0 ELSE reduce(signs = 0.0, other IN [other IN paths WHERE other[0] IN path[2]] | signs + sign(other[1] - path[1])) END AS hz
    {% endif %}
  {% endif %}
{% endmacro %}

{% macro sums() %}
  {% for name, term in formula.sums.items() %}
    {{- ('toFloat(count(*))' if name == 'c' else 'toFloat(sum(' ~ term ~ '))') ~ ' AS ' ~ name ~ ('' if loop.last else ', ') -}}
  {% endfor %}
{% endmacro %}

{#
Clauses: bind ky for the candidates that can make the list. It lies between c and the number of y's
relationships, which is cheap, and the score moves one way with it. If that is down, a count stops once it is
large enough to rule y out.
#}
{% macro bounded_ky(scope) %}
  {% set rises = formula.trend > 0 %}
  {% set least = 'c' if 'c' in formula.sums else '1.0' %}
  {% set most = 'toFloat(' ~ net.degree_bound('y') ~ ')' %}
  {% set exact = 'toFloat(' ~ net.degree('y') ~ ')' %}
  {% set columns = ['y'] + formula.sums | list %}
  {% set rows %}
UNWIND reached AS each
WITH *{% for name in columns + ['at_most'] %}, each[{{ loop.index0 }}] AS {{ name }}{% endfor %}
  {%- endset %}
WITH * WHERE {{ worth_scoring() }}
WITH collect([{{ columns | join(', ') }}, {{ formula.score(most if rises else least) }}]) AS reached
  {% set likely = 'at_most' if rises else formula.score(most) %}
  {% call ranking.bar(scope + ['reached'], 'at_most', likely, formula.score(exact) if rises else 'likely') %}{{ rows }}{% endcall %}
{{ rows }}
WHERE at_most >= bar
  {% if rises %}
WITH *, {{ exact }} AS ky
  {% else %}
WITH *, toFloat(CASE
    {% for limit in (2, 4, 8, 16, 32, 128) %}
  WHEN {{ least }} < {{ limit }} AND {{ formula.score(limit ~ '.0') }} < bar THEN {{ net.degree('y', limit=limit) }}
    {% endfor %}
  ELSE {{ net.degree('y') }}
END) AS ky
WHERE {{ formula.score() }} >= bar
  {% endif %}
{% endmacro %}

{% macro scores(outer) %}
  {% set scope = outer + ['x_links'] + ['kx', 'tx', 'sx', 'cx'] | select('in', uses) | list + (['x_weights'] if 'wxz' in uses else []) %}
{{ at('x', uses, 'wxz') }}
  {% if 'cx' in uses %}{{ refusals.unknown_property('x', formula.community) }}{% endif %}
CALL ({{ scope | join(', ') }}) {
  {% if given_pairs %}
  UNWIND asked AS goal
    {% if formula.sums %}
  CALL ({{ scope | join(', ') }}, goal) {
    {{ paths() }}
    RETURN {{ sums() }}
  }
    {% endif %}
  WITH *, goal AS y
  {% else %}
  {{ paths() }}
  WITH {{ 'y, ' ~ sums() if formula.sums else 'DISTINCT y' }}
  {% endif %}
  {% if formula.trend %}{{ bounded_ky(scope) }}{% else %}{{ at_y(formula.in_score) }}{% endif %}
  {% if formula.is_finite %}
  RETURN y, {{ formula.score() }} AS score
  {% else %}
  WITH y, {{ formula.score() }} AS raw
  RETURN y, CASE WHEN abs(raw) < 1e300 THEN raw ELSE 0.0 END AS score
  {% endif %}
}
{% endmacro %}
