{#
Whether any node of `label`, or else any relationship of `types`, has the property `name`.
Columns: found; others, the properties of a sample if it is not.
#}
{% set holder = '(x:' ~ label | quote ~ ')' if label else '()-[x:' ~ types | map('quote') | join('|') ~ ']->()' %}
WITH EXISTS { MATCH {{ holder }} WHERE x.{{ name | quote }} IS NOT NULL } AS found
RETURN found, CASE WHEN found THEN [] ELSE COLLECT {
  MATCH {{ holder }} WITH x LIMIT 1000 UNWIND keys(x) AS name RETURN DISTINCT name
} END AS others
