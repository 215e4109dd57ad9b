{# On the system database: add or replace the procedure custom.$name. #}
CALL apoc.custom.installProcedure($signature, $statement, $database, 'read', $description)
