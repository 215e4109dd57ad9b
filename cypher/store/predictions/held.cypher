{#
What $job has stored for the nodes with $ids, to compare with new lists. One record of lists that run in step:
pairs, each (the source's position in $ids) * $shift + (the target's id); scores; and ranks, which are
negative for the method $fallback, and 0 for one that is not $method either.
#}
{% import "store/predictions/macros.cypher" as job with context %}
UNWIND range(0, size($ids) - 1) AS position
MATCH (a) WHERE id(a) = $ids[position]
MATCH {{ job.prediction('a', 'b') }}
RETURN collect(position * $shift + id(b)) AS pairs,
       collect(coalesce(toFloatOrNull(p.score), NaN)) AS scores,
       collect(coalesce(toIntegerOrNull(p.rank) * CASE p.method WHEN $method THEN 1 WHEN $fallback THEN -1 END, 0)) AS ranks
