{# A row if a relationship of `type` joins a node of `label` to one of `other`: either way round, unless `directed`. #}
MATCH (:{{ label | quote }})-[:{{ type | quote }}]-{{ '>' if directed }}(:{{ other | quote }})
RETURN true LIMIT 1
