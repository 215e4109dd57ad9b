{# The number of nodes with `label`. Column: count. #}
MATCH (n:{{ label | quote }})
RETURN count(n) AS count
