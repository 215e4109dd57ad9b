{# A row if a relationship of `type` joins a node of `label` to one of `other`, either way round. #}
MATCH (:{{ label | quote }})-[:{{ type | quote }}]-(:{{ other | quote }})
RETURN true LIMIT 1
