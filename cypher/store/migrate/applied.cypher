{# The migrations that this database has had. Columns: version, checksum. #}
MATCH (migration:_LpgraphMigration)
RETURN migration.version AS version, migration.checksum AS checksum
