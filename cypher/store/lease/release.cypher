{# Free the lease, if $holder has it. #}
{% import "store/lease/macros.cypher" as lease %}
{{ lease.locked_job() }} WHERE job.holder = $holder
REMOVE job.holder, job.lease_until
