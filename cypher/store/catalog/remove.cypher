{# Remove the saved network $name. #}
MATCH (network:_LpgraphNetwork {name: $name})
DELETE network
