{# The procedures that answer now and whose name starts with $prefix, and APOC's own if the server has it. #}
SHOW PROCEDURES YIELD name, description
WHERE name STARTS WITH $prefix OR name = 'apoc.custom.list'
RETURN name, description
