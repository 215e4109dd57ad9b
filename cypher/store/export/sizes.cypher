{#
Counts that Neo4j keeps, so they cost nothing and ignore every filter.
Columns: nodes, relationships, and now, the database's clock in Unix seconds.
#}
RETURN {% for label in network.labels %}COUNT { (:{{ label | quote }}) }{{ '' if loop.last else ' + ' }}{% endfor %} AS nodes,
       {%+ for type in network.relationship %}COUNT { ()-[:{{ type | quote }}]->() }{{ '' if loop.last else ' + ' }}{% endfor %} AS relationships,
       timestamp() / 1000.0 AS now
