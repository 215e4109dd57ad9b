{# Commit to the staged data of the load $name. The nodes of the labels $retiring make way for it. #}
MERGE (load:_LpgraphLoad {name: $name})
SET load.definition = $definition, load.fingerprint = $fingerprint, load.retiring = $retiring
WITH load
MATCH (network:_LpgraphNetwork {name: $name})
SET network.loading = true
