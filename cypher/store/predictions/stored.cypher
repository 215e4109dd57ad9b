{#
The predictions of $job that still hold, for the sources with $ids. One record of lists that run in step, in
no order: positions, of the source in $ids; targets, as keys; scores; ranks, as written; methods.
#}
{% import "network.cypher" as net with context %}
{% import "store/predictions/macros.cypher" as job with context %}
UNWIND range(0, size($ids) - 1) AS position
MATCH (a) WHERE id(a) = $ids[position]
MATCH {{ job.prediction('a', 'b') }} WHERE {{ job.valid('a', 'b') }}
RETURN collect(position) AS positions, collect({{ net.key('b', 1) }}) AS targets,
       collect(coalesce(p.score, NaN)) AS scores, collect(coalesce(p.rank, 0)) AS ranks,
       collect(coalesce(p.method, '')) AS methods
