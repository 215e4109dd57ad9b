{# Save $definition as the network $name. Column: before, the definition that it had, or null. #}
MERGE (network:_LpgraphNetwork {name: $name})
SET network.saved_at = datetime()  {# Takes the node's lock before it is read. #}

WITH network, network.definition AS before
SET network.definition = $definition
RETURN before
