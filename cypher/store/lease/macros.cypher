{#
A lease is `holder` and `lease_until` on the node of the job $job. Times are Unix seconds on the database's clock.

Writers do not lock that node, or they would wait for each other. Each locks a lane of its own and then reads
`holder`, and whoever takes the lease locks every lane. So a write is over before the lease changes hands, or
it sees the new holder.
#}

{% macro now() %}datetime.realtime().epochMillis / 1000.0{% endmacro %}

{# Clause: hold the lock of this name until the transaction ends. No node is left behind. #}
{% macro lock(name) %}MERGE (lock:_LpgraphLock {name: {{ name }}}) DELETE lock{% endmacro %}

{# Clauses: `job`, locked before anything is read from it. #}
{% macro locked_job() -%}
MATCH (job:_LpgraphJob {name: $job})
SET job.locked = true
REMOVE job.locked
WITH job
{%- endmacro %}

{# Clauses that open every write of predictions: one row if $holder has the lease, and none if not. #}
{% macro held() -%}
{{ lock('$lane') }}
WITH count(*) AS locked
MATCH (job:_LpgraphJob {name: $job}) WHERE job.holder = $holder
{%- endmacro %}
