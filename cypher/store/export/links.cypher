{#
The relationships at the nodes with $ids: those that are 'evidence', 'declined' or 'excluded', by `part`.
They point the way of `arrow`, or lead to the `through` nodes. The caller drops ends that it does not know.
One record of lists that run in step: ends, and any weights and times. The driver's cost is per value, so
one integer holds both ends: (the near one's position in $ids) * 2^48 + (the far one's id).
#}
{% import "network.cypher" as net with context %}
{% set test = net.evidence('r') if part == 'evidence' else net.declined('r') if part == 'declined' else '' %}
{% set shared = network.through and part != 'excluded' %}
UNWIND range(0, size($ids) - 1) AS position
MATCH (near) WHERE id(near) = $ids[position]
{% if shared %}
MATCH (near)-[:{{ net.types() }}]-(r:{{ network.through | quote }}){{ net.where(test) }}
{% else %}
MATCH (near){{ '<' if arrow == 'in' }}-[r:{{ net.types(network.exclude_types if part == 'excluded' else network.relationship) }}]-{{ '>' if arrow == 'out' }}(far){{ net.where(test) }}
{% endif %}
RETURN collect(position * 281474976710656 + id({{ 'r' if shared else 'far' }})) AS ends
{% if network.weight and part == 'evidence' %}
       , collect({{ net.base_weight('r') }}) AS weights
{% endif %}
{% if network.time and part == 'evidence' %}
       , collect(coalesce({{ net.time('r') }}, NaN)) AS times
{% endif %}
