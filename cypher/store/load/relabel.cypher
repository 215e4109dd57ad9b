{# Move up to $size nodes from the label `old` to `new`. Column: count. #}
MATCH (n:{{ old | quote }})
WITH n LIMIT $size
REMOVE n:{{ old | quote }}
SET n:{{ new | quote }}
RETURN count(*) AS count
