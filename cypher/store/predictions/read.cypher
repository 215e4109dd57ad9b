{#
For applications: the best $top_k predictions of the job `name` for the key $source that still hold.
Columns: target, score, rank.
#}
{% import "network.cypher" as net with context %}
{% import "store/predictions/macros.cypher" as job with context %}
MATCH {{ net.find('me', '$source') }}
MATCH {{ job.prediction('me', 'other', name | literal) }}
WHERE {{ job.valid('me', 'other') }}
WITH other, p ORDER BY p.rank LIMIT toInteger($top_k)
WITH collect({target: {{ net.key('other', 1) }}, score: p.score}) AS best
UNWIND range(1, size(best)) AS rank
RETURN best[rank - 1].target AS target, best[rank - 1].score AS score, rank
