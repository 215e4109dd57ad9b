{#
Make the lists of some sources what they must be, touching only the relationships that differ.

The source $source_keys[i] has the rows from $starts[i] to $starts[i + 1] of $target_keys and $scores, and
those from $fallback_starts[i] on come from the method $fallback. The key decides which node is meant. Its id
only finds it, with no index, so a node that has since been given that id is left alone.
Columns: rows, those that are now stored; deleted.
#}
{% import "network.cypher" as net with context %}
{% import "store/predictions/macros.cypher" as job with context %}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.held() }}
CALL () {
  UNWIND range(0, size($source_ids) - 1) AS i
  MATCH (a) WHERE id(a) = $source_ids[i] AND {{ job.member('a', 0) }} AND [{{ net.key('a') }}] = [$source_keys[i]]
  CALL (a, i) {
    UNWIND range($starts[i], $starts[i + 1] - 1) AS row
    MATCH (b) WHERE id(b) = $target_ids[row] AND [{{ net.key('b', 1) }}] = [$target_keys[row]] AND {{ job.valid('a', 'b') }}
    RETURN b, row, null AS p
    UNION ALL
    MATCH {{ job.prediction('a', 'b') }}
    RETURN b, null AS row, p
  }
  WITH a, b, i, max(row) AS row, collect(p) AS held
  WITH a, b, row, head(held) AS p, CASE WHEN row IS NULL THEN held ELSE tail(held) END AS stale,
       $scores[row] AS score, row - $starts[i] + 1 AS rank,
       CASE WHEN row < $fallback_starts[i] THEN $method ELSE $fallback END AS method
  FOREACH (_ IN CASE WHEN row IS NOT NULL AND p IS NOT NULL
                      AND NOT coalesce(p.score = score AND p.rank = rank AND p.method = method, false) THEN [1] END |
    SET p.score = score, p.rank = rank, p.method = method)
  FOREACH (_ IN CASE WHEN p IS NULL THEN [1] END |
    CREATE (a)-[:{{ into | quote }} {score: score, rank: rank, method: method, job: $job}]->(b))
  FOREACH (old IN stale | DELETE old)
  RETURN collect(row) AS rows, sum(size(stale)) AS deleted
}
RETURN rows, deleted
