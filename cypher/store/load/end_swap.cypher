{# Note that the data of the load $name is in place. #}
MATCH (load:_LpgraphLoad {name: $name})
REMOVE load.retiring
WITH load
MATCH (network:_LpgraphNetwork {name: $name})
REMOVE network.loading
