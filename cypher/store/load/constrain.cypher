{# Make `key` unique among the nodes of `label`, under a name that shows whose constraint it is. #}
CREATE CONSTRAINT {{ ('lpgraph_key_' ~ label) | quote }} IF NOT EXISTS
FOR (n:{{ label | quote }}) REQUIRE n.{{ key | quote }} IS UNIQUE
