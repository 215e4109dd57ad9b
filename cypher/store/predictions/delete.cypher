{# Delete the lists of $job at the nodes with $ids. Column: deleted. #}
{% import "store/predictions/macros.cypher" as job with context %}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.held() }}
CALL () {
  UNWIND $ids AS id
  MATCH (a) WHERE id(a) = id
  MATCH {{ job.prediction('a') }}
  DELETE p
  RETURN count(*) AS deleted
}
RETURN deleted
