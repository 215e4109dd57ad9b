{# A row if some node has both `label` and `other`. #}
MATCH (:{{ label | quote }}:{{ other | quote }})
RETURN true LIMIT 1
