{# Delete up to $size nodes of `label`, and as many of their relationships. Columns: links, bare: how many of each went. #}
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
RETURN links, bare
