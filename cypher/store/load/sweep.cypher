{# Delete up to $size nodes of `label`, and as many of their relationships. Column: count, 0 once none is left. #}
MATCH (n:{{ label | quote }})
WITH n LIMIT $size
WITH collect(n) AS nodes
CALL (nodes) {
  UNWIND nodes AS n
  MATCH (n)-[r]-()
  WITH DISTINCT r LIMIT $size
  DELETE r
  RETURN count(*) AS links
}
CALL (nodes) {
  UNWIND nodes AS n
  WITH n WHERE NOT EXISTS { (n)--() }
  DELETE n
  RETURN count(*) AS bare
}
RETURN links + bare AS count
