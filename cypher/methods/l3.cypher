{# Paths x - p - q - y, each worth 1 / sqrt(kp * kq). They are added up at q, which is expanded once. #}
{% import "network.cypher" as net with context %}
{% set totals = [] %}

{# Only if y can be a neighbour of x does a walk x - y - q - y have to be left out. #}
{% set may_repeat = query.route == 'pairs' or network.kind == 'directed' %}

{% macro scores(scope) %}
WITH {{ net.neighbours('x', side=1) }} AS x_links
CALL (x, x_links) {
  UNWIND x_links AS p
  WITH p, {{ net.neighbours('p', side=0) }} AS p_links
  WITH p, p_links, 1 / sqrt(size(p_links)) AS share
  UNWIND p_links AS q
  WITH q, sum(share) AS received{{ ', collect([p, share]) AS senders' if may_repeat }} WHERE q <> x
  WITH *, {{ net.neighbours('q', side=1) }} AS q_links
  WITH *, sqrt(size(q_links)) AS root
  UNWIND q_links AS y
  {% if may_repeat %}
  WITH y, root, CASE WHEN y IN x_links THEN reduce(total = 0.0, sender IN senders | total + CASE WHEN sender[0] = y THEN 0.0 ELSE sender[1] END) ELSE received END AS received
  WHERE received > 0
  {% endif %}
  RETURN y, sum(received / root) AS score
}
{% endmacro %}
