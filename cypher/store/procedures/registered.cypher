{# On the system database: what APOC holds for $database, whether it answers yet or not. #}
CALL apoc.custom.show($database) YIELD type, name, description, statement
