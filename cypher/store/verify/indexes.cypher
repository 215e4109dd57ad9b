{# The indexes that find a node of $label by $key. Column: name. #}
SHOW RANGE INDEXES YIELD name, entityType, labelsOrTypes, properties, state
WHERE entityType = 'NODE' AND labelsOrTypes = [$label] AND properties = [$key] AND state <> 'FAILED'
RETURN name
