{# The quantities of a whole network, as floats. #}
{% import "network.cypher" as net with context %}

{# Clauses: bind those of n, m and kbar that are in `names`. On two sides, n counts the second. #}
{% macro count(names) %}
  {% if 'n' in names or 'kbar' in names %}
CALL () {
  MATCH {{ net.node('member', 1) }}
  WITH count(*) AS members
  RETURN toFloat(members) AS n
}
  {% endif %}
  {% if 'm' in names or 'kbar' in names %}
CALL () {
  MATCH {{ net.node('member') }}
  RETURN sum({{ net.degree('member') }}) / 2.0 AS m
}
  {% endif %}
  {% if 'kbar' in names %}
WITH *, 2 * m / n AS kbar
  {% endif %}
{% endmacro %}
