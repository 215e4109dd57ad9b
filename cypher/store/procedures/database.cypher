{# The name of the database that this connection uses. #}
CALL db.info() YIELD name
