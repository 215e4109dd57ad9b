{# On the system database: remove the procedure custom.$name. #}
CALL apoc.custom.dropProcedure($name, $database)
