// The history of migrations, saved networks, and the record of each `load`.

CREATE CONSTRAINT lpgraph_migration_version IF NOT EXISTS
FOR (migration:_LpgraphMigration) REQUIRE migration.version IS UNIQUE;

CREATE CONSTRAINT lpgraph_network_name IF NOT EXISTS
FOR (network:_LpgraphNetwork) REQUIRE network.name IS UNIQUE;

CREATE CONSTRAINT lpgraph_load_name IF NOT EXISTS
FOR (load:_LpgraphLoad) REQUIRE load.name IS UNIQUE;
