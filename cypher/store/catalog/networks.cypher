{# Every saved network, by name. Columns: name, definition (JSON), loading. #}
MATCH (network:_LpgraphNetwork)
RETURN network.name AS name, network.definition AS definition, network.loading IS NOT NULL AS loading
ORDER BY name
