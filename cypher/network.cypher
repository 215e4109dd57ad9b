{#
How a definition is spelt in Cypher. Every query on the user's data is built from these macros:

    {% import "network.cypher" as net with context %}      the context's `network` is the Definition

  a, b, x    names of node variables
  r          name of the variable that holds a link's properties: the relationship, or the `through` node
  side       0 or 1; it matters only on a two-sided network
  direction  'out', 'in' or 'both' (the undirected view). An undirected network has only 'both'.
             On a two-sided one 'out' leads to side 1, 'in' to side 0, and 'both' needs b's `side`.

A pattern carries its own tests, so a WHERE can follow it. Give each `link` a MATCH of its own, since
one MATCH never uses a relationship twice. A test that the definition does not need is empty: join
tests with `all` or `where`.
#}

{# Tests ------------------------------------------------------------------------------------------- #}

{% macro all() %}{{ varargs | select | join(' AND ') }}{% endmacro %}

{% macro where() %}{% if all(*varargs) %} WHERE {{ all(*varargs) }}{% endif %}{% endmacro %}

{# True if x passes a filter; false or null if not. #}
{% macro passes(x, filter) %}
  {% for name, values in filter.items() %}
    {% set property = x ~ '.' ~ name | quote %}
    {% set present = values | reject('none') | list %}
    {% set equal = property ~ (' = ' ~ present[0] | literal if present | length == 1 else ' IN ' ~ present | literal) %}
    {% if not present %}{{ property }} IS NULL
    {%- elif none in values %}({{ property }} IS NULL OR {{ equal }})
    {%- else %}{{ equal }}{% endif %}
    {{- '' if loop.last else ' AND ' -}}
  {% endfor %}
{% endmacro %}

{# Nodes ------------------------------------------------------------------------------------------- #}

{% macro label(side=0) %}{{ network.labels[-side] | quote }}{% endmacro %}

{% macro key_name(side=0) %}{{ network.keys[-side] | quote }}{% endmacro %}

{% macro key(x, side=0) %}{{ x }}.{{ key_name(side) }}{% endmacro %}

{# Test: x, which has the label, is in the network. #}
{% macro inside(x) %}{{ passes(x, network.where) }}{% endmacro %}

{# Pattern: any node of the network, with or without a key. #}
{% macro node(x, side=0, test='') %}({{ x }}:{{ label(side) }}{{ where(test, inside(x)) }}){% endmacro %}

{# Pattern: the node of the network whose key is the expression `value`. #}
{% macro find(x, value, side=0) -%}
  ({{ x }}:{{ label(side) }} { {{- key_name(side) }}: {{ value -}} }{{ where(inside(x)) }})
{%- endmacro %}

{# Links ------------------------------------------------------------------------------------------- #}

{% macro types(names=network.relationship) %}{{ names | map('quote') | join('|') }}{% endmacro %}

{# Unix seconds, or null if r has no usable time. #}
{% macro time(r) %}
  {% set t = r ~ '.' ~ network.time | quote %}
  {{- 'CASE' }} WHEN {{ t }} > 1e11 THEN {{ t }} / 1000.0 WHEN {{ t }} <= 1e11 THEN toFloat({{ t }})
  {{- ' ' }}WHEN {{ t }} IS :: ZONED DATETIME NOT NULL THEN {{ t }}.epochMillis / 1000.0
  {{- ' ' }}WHEN {{ t }} IS :: LOCAL DATETIME NOT NULL THEN datetime({datetime: {{ t }}, timezone: 'UTC'}).epochMillis / 1000.0
  {{- ' ' }}WHEN {{ t }} IS :: DATE NOT NULL THEN datetime({date: {{ t }}, timezone: 'UTC'}).epochMillis / 1000.0 END
{%- endmacro %}

{% macro as_of() %}{{ 'timestamp() / 1000.0' if network.as_of is none else network.as_of | literal }}{% endmacro %}

{# Test: r is not later than `as_of`. One that is later counts for nothing at all. #}
{% macro in_time(r) %}
  {% if network.half_life or network.as_of is not none %}coalesce({{ time(r) }} <= {{ as_of() }}, true){% endif %}
{% endmacro %}

{# Test: r is evidence. #}
{% macro evidence(r) %}{{ all(passes(r, network.link_where), in_time(r)) }}{% endmacro %}

{# Test: r fails `link_where`, so it bars its pair. Only for a network that has that filter. #}
{% macro declined(r) -%}
  {{ all('NOT coalesce(' ~ passes(r, network.link_where) ~ ', false)', in_time(r)) }}
{%- endmacro %}

{# What stands between two node patterns. `arrow` is 'out', 'in' or 'both', as stored. #}
{% macro hop(r='', test='', arrow='both') %}
  {% if network.through %}
    {{- '-[:' ~ types() }}]-({{ r }}:{{ network.through | quote }}{{ where(test) }})-[:{{ types() }}]-
  {%- else %}
    {{- '<' if arrow == 'in' }}-[{{ r }}:{{ types() }}{{ where(test) }}]-{{ '>' if arrow == 'out' }}
  {%- endif %}
{% endmacro %}

{#
Pattern: a link from the bound node a to another node b of the network, once per relationship.
With `bound`, b is already known to be such a node. Name `r` to read the link's properties.
#}
{% macro link(a, b, direction='both', side=none, r='', bound=false) %}
  {% set side = (1 if direction == 'out' else 0) if side is none else side %}
  {% set stored = ('out' if side else 'in') if network.target_label else direction %}
  {% set r = r or (a ~ '_' ~ b if evidence('r') else '') %}
  {{- '(' ~ a }}){{ hop(r, evidence(r), stored if network.directed else 'both') }}
  {{- '(' ~ b ~ ')' if bound else node(b, side, '' if network.target_label else b ~ ' <> ' ~ a) -}}
{% endmacro %}

{# Test: there is a link between the bound nodes a and b. #}
{% macro linked(a, b, direction='both', side=none) -%}
  EXISTS { {{ link(a, b, direction, side, bound=true) }} }
{%- endmacro %}

{# Expression: the list of a's distinct neighbours. #}
{% macro neighbours(a, direction='both', side=none) -%}
  COLLECT { MATCH {{ link(a, a ~ '_next', direction, side) }} RETURN DISTINCT {{ a }}_next }
{%- endmacro %}

{# Expression: how many distinct neighbours a has, counting no further than the constant `limit`. #}
{% macro degree(a, direction='both', side=none, limit=none) -%}
  COUNT { MATCH {{ link(a, a ~ '_next', direction, side) }} RETURN DISTINCT {{ a }}_next{{ ' LIMIT ' ~ limit if limit }} }
{%- endmacro %}

{# Expression: at least a's degree. Neo4j keeps this count, so it is free, except with `through`. #}
{% macro degree_bound(a, direction='both') -%}
  COUNT { ({{ a }}){{ hop(arrow=direction if network.kind == 'directed' else 'both') }}() }
{%- endmacro %}

{# Weights. NaN marks a weight or time that cannot be used, and survives sums and maxima. ---------- #}

{% macro base_weight(r) %}
  {% if network.weight %}
    {% set w = r ~ '.' ~ network.weight | quote %}
    {{- 'CASE' }} WHEN 0 < {{ w }} < Infinity THEN toFloat({{ w }}) ELSE NaN END
  {%- else %}1.0{% endif %}
{% endmacro %}

{# Expression: what one relationship or `through` node weighs, after decay. #}
{% macro weight(r) %}
  {% if network.half_life %}
    {{- 'reduce' }}(least = 1e-300, decayed IN [{{ base_weight(r) }} * 2.0 ^ ((coalesce({{ time(r) }}, NaN) - {{ as_of() }})
    {{- ' / ' ~ network.half_life | literal }})] | CASE WHEN decayed < least THEN least ELSE decayed END)
  {%- else %}{{ base_weight(r) }}{% endif %}
{% endmacro %}

{# Clause: a row for each distinct neighbour b of a, with the weight w of their link. #}
{% macro weighted_links(a, b, w, direction='both', side=none) %}
  {% set r = a ~ '_' ~ b %}
CALL ({{ a }}) {
  MATCH {{ link(a, b, direction, side, r) }}
  {% if network.through %}
  WITH DISTINCT {{ b }}, {{ r }}
  {% endif %}
  {% if network.through or network.directed %}
  RETURN {{ b }}, sum({{ weight(r) }}) AS {{ w }}
  {% else %}
  WITH {{ b }}, startNode({{ r }}) = {{ a }} AS outgoing, sum({{ weight(r) }}) AS one_way
  RETURN {{ b }}, max(one_way) AS {{ w }}
  {% endif %}
}
{%- endmacro %}

{# Suggestions, from the source a to another node b of the network --------------------------------- #}

{# Test: b can be suggested to someone. #}
{% macro candidate(b) %}{{ all(key(b, 1) ~ ' IS NOT NULL', passes(b, network.candidate_where)) }}{% endmacro %}

{# Test: a and b have the same value of `within`. #}
{% macro same_tenant(a, b) %}
  {% if network.within %}{{ a }}.{{ network.within | quote }} = {{ b }}.{{ network.within | quote }}{% endif %}
{% endmacro %}

{# Test: the pair is not linked yet, declined or excluded. #}
{% macro unknown(a, b) %}
  {% set r = a ~ '_knows_' ~ b %}
  {% set one_test = not (network.directed or network.through or in_time(r)) %}
  {% set excluded = network.input_types if one_test else network.exclude_types %}
  {% set tests = [] %}
  {% if not one_test %}
    {% do tests.append(hop(r if in_time(r) else '', in_time(r), 'out' if network.directed else 'both')) %}
  {% endif %}
  {% if network.directed and network.link_where %}{% do tests.append(hop(r, declined(r), 'in')) %}{% endif %}
  {% if excluded %}{% do tests.append('-[:' ~ types(excluded) ~ ']-') %}{% endif %}
  {% for between in tests %}NOT EXISTS { ({{ a }}){{ between }}({{ b }}) }{{ '' if loop.last else ' AND ' }}{% endfor %}
{% endmacro %}

{# Test: b may be suggested to a. #}
{% macro suggestible(a, b) %}{{ all(candidate(b), same_tenant(a, b), unknown(a, b)) }}{% endmacro %}
