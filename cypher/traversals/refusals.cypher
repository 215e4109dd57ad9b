{#
Cypher has no way to raise an error, so a query stops itself by reading its message as a date. The server's
error quotes the message, and the engine finds it there.
#}
{% import "network.cypher" as net with context %}

{# Expression: stops the query with `message`, an expression. #}
{% macro refuse(message) %}date({{ refusal | literal }} + {{ message }}).year{% endmacro %}

{# Clause: stops the query if `test` is true. #}
{% macro refuse_if(test, message) %}
WITH * WHERE CASE WHEN {{ test }} THEN {{ refuse(message) }} IS NULL ELSE true END
{% endmacro %}

{# Expression: a key as messages show it. #}
{% macro shown(key) -%}
  coalesce(CASE WHEN {{ key }} IS :: STRING THEN "'" + {{ key }} + "'" ELSE toString({{ key }}) END, 'None')
{%- endmacro %}

{# Not min(held): Neo4j 5.26 plans that as an optional match, which also nulls the imported variables. #}
{% macro _held_once(keys, variables, side) %}
  {% set repeated = 'repeated_target' if side else 'repeated' %}
CALL ({{ variables }}) {
  MATCH {{ net.node('holder', side, net.key('holder', side) ~ ' IN ' ~ keys) }}
  WITH {{ net.key('holder', side) }} AS held, count(*) AS holders WHERE holders > 1
  RETURN collect(held)[0] AS {{ repeated }}
}
  {% set advice = ' as their ' ~ network.keys[side] ~ '; merge them, or choose a unique key' %}
{{ refuse_if(repeated ~ ' IS NOT NULL', "'several nodes have ' + " ~ shown(repeated) ~ ' + ' ~ advice | literal) }}
{% endmacro %}

{# Clause: stops the query if several nodes hold `source`, or a key in the list variable `targets`. #}
{% macro repeated_keys(targets) %}
  {% if network.target_label %}
{{ _held_once('[source]', 'source', 0) }}
{{ _held_once(targets, targets, 1) }}
  {% else %}
{{ _held_once(targets ~ ' + source', targets ~ ', source', 0) }}
  {% endif %}
{% endmacro %}

{# Clause: stops the query if no node has a property. Others are looked at only if the node v lacks it. #}
{% macro unknown_property(v, name) %}
  {% set anywhere = 'EXISTS { ' ~ net.node('other', test='other.' ~ name | quote ~ ' IS NOT NULL') ~ ' }' %}
  {% set message = "unknown node property '" ~ name ~ "'; name one that the network's nodes have" %}
{{ refuse_if('CASE WHEN ' ~ v ~ '.' ~ name | quote ~ ' IS NULL THEN NOT ' ~ anywhere ~ ' END', message | literal) }}
{% endmacro %}

{# Clause: stops a procedure whose caller gave an option that it does not take, or a bad value. #}
{% macro bad_options() %}
  {% set names = ['exclude', 'min_score'] + query.adjustable | map(attribute='name') | list %}
  {% set signs = {'at_least': '>=', 'at_most': '<=', 'above': '>', 'below': '<'} %}
WITH [option IN keys(coalesce($options, {})) WHERE NOT option IN {{ names | literal }}][0] AS stray
WITH CASE
  WHEN stray IS NOT NULL THEN "unknown option '" + stray + {{ ("'; choose from " ~ names | join(', ')) | literal }}
  WHEN NOT coalesce(1 <= $top_k < 1e15 AND $top_k % 1 = 0, false) THEN 'top_k must be a whole number, at least 1'
  WHEN NOT $options.exclude IS :: LIST<INTEGER | FLOAT | STRING> THEN 'exclude must be a list of keys'
  WHEN $options.min_score IS NOT NULL AND NOT coalesce(-1e300 < $options.min_score < 1e300, false) THEN 'min_score must be a finite number'
  {% for parameter in query.adjustable %}
    {% set given = '$options.' ~ parameter.name | quote %}
    {% set tests = ['-1e300 < ' ~ given ~ ' < 1e300'] %}
    {% for bound, sign in signs.items() if parameter.range[bound] is not none %}
      {% do tests.append(given ~ ' ' ~ sign ~ ' ' ~ parameter.range[bound] | literal) %}
    {% endfor %}
    {% if parameter.type.__name__ == 'int' %}{% do tests.append('toFloatOrNull(' ~ given ~ ') % 1 = 0') %}{% endif %}
  WHEN {{ given }} IS NOT NULL AND NOT coalesce({{ net.all(*tests) }}, false) THEN {{ (parameter.name ~ ' must be ' ~ parameter.accepts) | literal }}
  {% endfor %}
END AS complaint
{{ refuse_if('complaint IS NOT NULL', 'complaint') }}
{% endmacro %}
