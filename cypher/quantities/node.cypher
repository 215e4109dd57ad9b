{# The quantities of one node, as floats. v names the node: its degree is then kv, and its neighbours v_links. #}
{% import "network.cypher" as net with context %}
{% import "traversals/refusals.cypher" as refusals with context %}

{% macro _fault(about, a, b) %}
  {% set before, between, after = query.fault(about) | map('literal') %}
  {{- [before, refusals.shown(net.key(a)), between, refusals.shown(net.key(b, 1)), after] | join(' + ') -}}
{% endmacro %}

{# Clauses: a row for each neighbour b of a, with the weight w. A weight that cannot be used stops the query. #}
{% macro weighted_links(a, b, w, direction) %}
{{ net.weighted_links(a, b, w, direction) }}
  {% if network.weight and network.half_life %}
    {% set untimed = 'EXISTS { ' ~ net.link(a, b, direction, 1, 'untimed', true) ~ ' WHERE ' ~ net.time('untimed') ~ ' IS NULL }' %}
{{ refusals.refuse_if('isNaN(' ~ w ~ ')', 'CASE WHEN ' ~ untimed ~ ' THEN ' ~ _fault('time', a, b) ~ ' ELSE ' ~ _fault('weight', a, b) ~ ' END') }}
  {% elif network.weight or network.half_life %}
{{ refusals.refuse_if('isNaN(' ~ w ~ ')', _fault('weight' if network.weight else 'time', a, b)) }}
  {% endif %}
{% endmacro %}

{# Clauses: bind v_links and kv. With an `exponent`, also v_weights, raised to it, and their sum sv. #}
{% macro links(v, direction='both', exponent='') %}
  {% if exponent %}
CALL ({{ v }}) {
  {{ weighted_links(v, 'next', 'weight', direction) }}
  WITH next, weight ^ {{ exponent }} AS raised
  RETURN collect(next) AS {{ v }}_links, collect(raised) AS {{ v }}_weights, toFloat(sum(raised)) AS s{{ v }}
}
  {% else %}
WITH *, {{ net.neighbours(v, direction) }} AS {{ v }}_links
  {% endif %}
WITH *, toFloat(size({{ v }}_links)) AS k{{ v }}
{% endmacro %}

{# Clause, after `links`: binds tv, the triangles through v. Each relationship is read from its start only. #}
{% macro triangles(v) %}
CALL ({{ v }}_links) {
  UNWIND {{ v }}_links AS one
  MATCH (one){{ net.hop('third' if net.evidence('third') else '', net.evidence('third'), 'out') }}(other)
  WHERE other IN {{ v }}_links AND other <> one
  WITH DISTINCT CASE WHEN elementId(one) < elementId(other) THEN [one, other] ELSE [other, one] END AS ends
  RETURN toFloat(count(*)) AS t{{ v }}
}
{% endmacro %}
