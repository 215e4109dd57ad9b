{# What the common neighbours z tell of a link, in bits, less the surprise of a link between such degrees.
Each y's degree is counted once, and serves every z beside it. #}
{% import "network.cypher" as net with context %}
{% import "quantities/node.cypher" as node with context %}
{% set totals = ['m'] %}

{# Expression: -log2 of the chance of a link between the whole degrees `low` <= `high`. #}
{% macro surprise(low, high) -%}
  -log(CASE WHEN m = 0 OR {{ low }} + {{ high }} > m THEN 1.0 WHEN {{ low }} = 0 THEN 1 / (2 * m)
  {{- ' ' }}ELSE reduce(chance = 0.0, i IN range(0, {{ low }} - 1) | chance + (1 - chance) * {{ high }} / (m - i)) END) / log(2.0)
{%- endmacro %}

{# Clause: binds `told`, from z's clustering and the mean surprise between its neighbours, taken by degree. #}
{% macro told() %}
CALL (m, degrees, kz, tz) {
  UNWIND CASE WHEN tz > 0 THEN degrees ELSE [] END AS degree
  WITH degree, count(*) AS members
  WITH collect([degree, members]) AS classes
  UNWIND classes AS a
  UNWIND [b IN classes WHERE a[0] <= b[0]] AS b
  WITH a[0] AS low, b[0] AS high, CASE WHEN a[0] = b[0] THEN a[1] * (a[1] - 1) / 2 ELSE a[1] * b[1] END AS pairs
  WITH sum(pairs * {{ surprise('low', 'high') }}) AS total
  WITH total, kz * (kz - 1) / 2 AS pairs
  RETURN CASE WHEN tz > 0 THEN total / pairs + log(tz / pairs) / log(2.0) ELSE 0.0 END AS told
}
{% endmacro %}

{% macro scores(scope) %}
{{ node.links('x') }}
CALL ({{ scope | join(', ') }}, x_links) {
  UNWIND x_links AS z
  {{ node.links('z') }}
  {% if query.route == 'pairs' %}
  WITH * WHERE any(goal IN asked WHERE goal IN z_links)
  {% endif %}
  UNWIND z_links AS y
  WITH y, collect(z) AS common
  WITH y, common, {{ net.degree('y') }} AS other
  UNWIND common AS z
  WITH z, collect(y) AS z_links, collect(other) AS degrees, toFloat(count(*)) AS kz
  {{ node.triangles('z') }}
  {{ told() }}
  UNWIND range(0, size(z_links) - 1) AS place
  RETURN z_links[place] AS y, degrees[place] AS other, told
  {% if query.route == 'pairs' %}
  UNION ALL
  UNWIND asked AS y
  RETURN y, {{ net.degree('y') }} AS other, 0.0 AS told
  {% endif %}
}
WITH y, size(x_links) AS own, other, sum(told) AS evidence{{ ' WHERE y IN asked' if query.route == 'pairs' }}
WITH y, evidence, CASE WHEN own < other THEN own ELSE other END AS low, CASE WHEN own < other THEN other ELSE own END AS high
WITH y, evidence - {{ surprise('low', 'high') }} AS score
{% endmacro %}
