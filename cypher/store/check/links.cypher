{#
The links that have a `fault`: 'parallel' relationships, a bad 'weight' or no 'time'.
Columns: count, example (the keys of one link's ends).
#}
{% import "network.cypher" as net with context %}
{% set faulty = 'isNaN(' ~ net.base_weight('r') ~ ')' if fault == 'weight' else net.time('r') ~ ' IS NULL' if fault == 'time' else '' %}
MATCH {{ net.node('a') }}
CALL (a) {
  MATCH {{ net.link('a', 'b', 'out', r='r') }}{{ net.where('id(a) < id(b)' if network.kind == 'undirected', faulty) }}
  WITH b, count(*) AS copies{{ ' WHERE copies > 1' if fault == 'parallel' }}
  RETURN b
}
RETURN count(*) AS count, min([{{ net.key('a') }}, {{ net.key('b', 1) }}]) AS example
