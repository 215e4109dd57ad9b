{# The labels and relationship types that are in use. Columns: labels, types. #}
RETURN COLLECT { CALL db.labels() YIELD label WHERE NOT label STARTS WITH '_Lpgraph' RETURN label } AS labels,
       COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType } AS types
