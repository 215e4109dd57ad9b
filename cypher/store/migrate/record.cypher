{# Note that $migrations, maps of version, name and checksum, have been applied. #}
UNWIND $migrations AS applied
MERGE (migration:_LpgraphMigration {version: applied.version})
SET migration += applied, migration.applied_at = datetime()
