{# Note that the old nodes of the load $name are out of the way. #}
MATCH (load:_LpgraphLoad {name: $name})
SET load.retiring = []
