{#
The nodes v that are similar to x vote for whom they follow. They are x's followees (s1), their followees
(s2), and a systematic sample of their followers (s3). `shared` counts the followees of both v and x.
#}
{% import "network.cypher" as net with context %}
{% import "quantities/node.cypher" as node with context %}

{% set vote = query.values.vote %}
{% set most = query.value('max_followers') %}
{% set samples = most != 'null' %}
{% set by_overlap = vote in ('cosine', 'pearson') %}
{% set weighted = query.values.weighted and network.weighted %}
{% set totals = ['n'] if vote == 'pearson' else [] %}

{% macro is_sampled(z) -%}
  CASE WHEN {{ net.degree_bound(z, 'in') }} > {{ most }} THEN {{ net.degree(z, 'in') }} > {{ most }} ELSE false END
{%- endmacro %}

{% macro note() %}
  {% if samples %}
    {% set text = "a node's followers were sampled where it has more than {:,}".format(query.values.max_followers) %}
    {{- 'CASE' }} WHEN EXISTS { MATCH {{ net.link('x', 'z', 'out') }} WHERE {{ is_sampled('z') }} } THEN {{ text | literal }} END
  {%- else %}null{% endif %}
{% endmacro %}

{# Clauses: rows of v, for the followee z, with flags for the three sets and for following z. #}
{% macro roles() %}
WITH *, {{ net.neighbours('z', 'in') }} AS followers
  {% if samples %}
WITH *, size(followers) > {{ most }} AS too_many
WITH *, CASE WHEN too_many THEN COLLECT { UNWIND followers AS one RETURN one ORDER BY {{ net.key('one') }}, one } END AS ordered
WITH *, CASE WHEN too_many THEN [i IN range(0, {{ most }} - 1) | ordered[toInteger((i + 0.6180339887 * ({{ query.value('seed') }} + 1) % 1) * size(ordered) / {{ most }})]] END AS sample
  {% else %}
WITH *, null AS sample
  {% endif %}
UNWIND [
  {%- if not network.target_label %}[[z], 1, 0, 0, 0], [{{ net.neighbours('z', 'out') if network.directed else 'followers' }}, 0, 1, 0, 0], {% endif -%}
  [sample, 0, 0, 1, 0], [followers, 0, 0, toInteger(sample IS NULL), 1]] AS group
WITH group[0] AS members, group[1] AS first, group[2] AS second, group[3] AS third, group[4] AS follows
UNWIND members AS v
{% endmacro %}

{% macro scores(scope) %}
{{ node.links('x', 'out') }}
CALL ({{ scope | join(', ') }}, x_links, kx) {
  UNWIND x_links AS z
  {{ roles() }}
  WITH v, max(first) AS s1, max(second) AS s2, max(third) AS s3, sum(follows) AS shared
  WITH v, shared, {{ query.value('alpha') }} * s1 + {{ query.value('beta') }} * s2 + {{ query.value('gamma') }} * s3 AS say
  WHERE v <> x AND say > 0{{ ' AND shared > 0' if by_overlap }}
  {{ node.links('v', 'out', '1.0' if weighted else '') }}
  {% if vote == 'pearson' %}
  WITH *, kx * (n - kx) * kv * (n - kv) AS spread
  {% endif %}
  WITH *, say * {{ {
    'uniform': '1.0',
    'inverse_degree': '(1 / kv)',
    'cosine': '(shared / sqrt(kx * kv))',
    'pearson': 'CASE WHEN spread > 0 THEN (n * shared - kx * kv) / sqrt(spread) ELSE 0.0 END',
  }[vote] }} AS vote
  WHERE vote > 0
  {% if weighted %}
  UNWIND range(0, size(v_links) - 1) AS place
  RETURN v_links[place] AS y, sum(vote * v_weights[place]) AS score
  {% else %}
  UNWIND v_links AS y
  RETURN y, sum(vote) AS score
  {% endif %}
}
{% endmacro %}
