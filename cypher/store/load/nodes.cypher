{# Create a node of `label` for each of $keys, with the map beside it in $properties if `described`. Column: ids. #}
UNWIND range(0, size($keys) - 1) AS row
CREATE (n:{{ label | quote }} { {{- key | quote }}: $keys[row]})
{% if described %}
SET n += $properties[row]
{% endif %}
RETURN collect(id(n)) AS ids
