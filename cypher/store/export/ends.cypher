{# How many of the network's relationships the nodes with $ids have, by Neo4j's own counts. Column: ends. #}
{% import "network.cypher" as net with context %}
UNWIND $ids AS id
MATCH (a) WHERE id(a) = id
RETURN sum(COUNT { (a)-[:{{ net.types() }}]-() }) AS ends
