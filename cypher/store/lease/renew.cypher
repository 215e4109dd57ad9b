{# Extend the lease of $holder by $seconds. A row, unless it has changed hands. #}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.locked_job() }} WHERE job.holder = $holder
SET job.lease_until = {{ lease.now() }} + $seconds
RETURN job.name AS name
