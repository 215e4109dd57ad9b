{#
The scores of $pairs, a list of [source, [target, ...]], by a method's file as lists.cypher describes it.
That file may also read `asked`, the targets' nodes, to spare work or to score them beyond its reach.

A row for each source that exists: source, found (the targets that exist), targets and scores (those that the
method reaches), and note.
#}
{% import "network.cypher" as net with context %}
{% import "quantities/network.cypher" as whole with context %}
{% import "traversals/refusals.cypher" as refusals with context %}
{% import query.template as method with context %}
{% set scope = ['x', 'asked'] + method.totals %}
{{ whole.count(method.totals) }}
UNWIND $pairs AS pair
WITH *, pair[0] AS source
MATCH {{ net.find('x', 'source') }}
CALL (pair) {
  UNWIND pair[1] AS key
  MATCH {{ net.find('y', 'key', 1) }}
  RETURN collect(y) AS asked, collect(DISTINCT key) AS found
}
{{ refusals.repeated_keys('found') }}
CALL ({{ scope | join(', ') }}) {
  {{ method.scores(scope) }}
  WITH y, score WHERE y IN asked
  RETURN collect({{ net.key('y', 1) }}) AS targets, collect(score) AS scores
}
RETURN source, found, targets, scores, {{ method.note() if method.note is defined else 'null' }} AS note
