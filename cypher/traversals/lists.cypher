{#
The best $top_k targets by one method. Its file, `query.template`, has:

  totals          which of n, m and kbar it uses
  scores(scope)   clauses that end in a row of y and score for each candidate of x. `scope` lists the
                  variables that they can read
  note()          optionally, an expression that says how the scores of x are approximate, or is null

For the engine it takes $sources, and gives a row of source, targets, scores and note for each that exists.
For applications it takes $source, and gives rows of target, score and rank; a procedure adds node.
#}
{% import "network.cypher" as net with context %}
{% import "quantities/network.cypher" as whole with context %}
{% import "traversals/ranking.cypher" as ranking with context %}
{% import "traversals/refusals.cypher" as refusals with context %}
{% import query.template as method with context %}
{% set scope = ['x'] + method.totals %}
{% if query.route == 'procedure' %}
{{ refusals.bad_options() }}
{% endif %}
{{ whole.count(method.totals) }}
UNWIND {{ '$sources' if query.route == 'lists' else '[$source]' }} AS source
MATCH {{ net.find('x', 'source') }}
CALL ({{ scope | join(', ') }}) {
  {{ method.scores(scope) }}
  {{ ranking.best() }}
  RETURN {{ 'collect(y) AS nodes, ' if query.route == 'procedure' }}collect(target) AS targets, collect(score) AS scores
}
{{ refusals.repeated_keys('targets') }}
{% if query.route == 'lists' %}
RETURN source, targets, scores, {{ method.note() if method.note is defined else 'null' }} AS note
{% else %}
UNWIND range(1, size(targets)) AS rank
RETURN {{ 'nodes[rank - 1] AS node, ' if query.route == 'procedure' }}targets[rank - 1] AS target, scores[rank - 1] AS score, rank
{% endif %}
