{# The constraints that loads have made. Columns: name, label. #}
SHOW CONSTRAINTS YIELD name, labelsOrTypes WHERE name = 'lpgraph_key_' + labelsOrTypes[0]
RETURN name, labelsOrTypes[0] AS label
