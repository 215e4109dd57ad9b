{# Where the nodes with the label of one `side` lie. Columns: count; low and high, the extreme ids. #}
{% import "network.cypher" as net with context %}
MATCH (n:{{ net.label(side) }})
RETURN count(*) AS count, min(id(n)) AS low, max(id(n)) AS high
