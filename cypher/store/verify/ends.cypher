{# What a sample of the relationships of `type` join: of those at `label`, if given. Columns: start, end. #}
MATCH (a{{ ':' ~ label | quote if label }})-[:{{ type | quote }}]-{{ '>' if not label }}(b)
WITH a, b LIMIT 1000
RETURN DISTINCT labels(a) AS start, labels(b) AS end
