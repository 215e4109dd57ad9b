{# Counts that Neo4j keeps. Columns: nodes, of the whole database; relationships, of the type `into`. #}
RETURN COUNT { () } AS nodes, COUNT { ()-[:{{ into | quote }}]->() } AS relationships
