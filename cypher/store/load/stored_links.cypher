{#
The relationships of the network's type from the nodes with $ids. Lists in step: sources and targets (ids),
weights and times (NaN if absent), and plain, which is false if one holds anything that a load does not write.
#}
{% import "network.cypher" as net with context %}
UNWIND $ids AS id
MATCH (a)-[r:{{ net.types() }}]->(b) WHERE id(a) = id
RETURN collect(id) AS sources, collect(id(b)) AS targets,
       collect(CASE WHEN r.weight IS :: FLOAT NOT NULL THEN r.weight ELSE NaN END) AS weights,
       collect(CASE WHEN r.time IS :: FLOAT NOT NULL THEN r.time ELSE NaN END) AS times,
       collect(all(name IN keys(r) WHERE name IN ['weight', 'time'] AND r[name] IS :: FLOAT)) AS plain
