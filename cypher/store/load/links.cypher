{# Create a relationship of `type` for each row of $sources and $targets (ids), with each of `properties` that is not NaN. #}
UNWIND range(0, size($sources) - 1) AS row
MATCH (a) WHERE id(a) = $sources[row]
MATCH (b) WHERE id(b) = $targets[row]
CREATE (a)-[:{{ type | quote }} {
{% for name in properties %}
  {{ name }}: CASE WHEN NOT isNaN(${{ name }}[row]) THEN ${{ name }}[row] END{{ ',' if not loop.last }}
{% endfor %}
}]->(b)
