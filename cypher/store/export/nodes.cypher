{#
A page of one `side`: the nodes with $ids if `listed`, else those with $low <= id < $high.
One record of lists that run in step: ids, keys, candidates (empty with no filter), then each of `properties`.
`collect` skips nulls, so an empty map, which no property can hold, stands for an absent value.
#}
{% import "network.cypher" as net with context %}
{% if listed %}
UNWIND $ids AS id
{% endif %}
MATCH {{ net.node('n', side, 'id(n) = id' if listed else '$low <= id(n) < $high') }}
RETURN collect(id(n)) AS ids, collect(coalesce({{ net.key('n', side) }}, {})) AS keys,
       collect({{ 'coalesce(' ~ net.passes('n', network.candidate_where) ~ ', false)' if network.candidate_where else 'null' }}) AS candidates
{% for name in properties %}
       , collect(coalesce(n.{{ name | quote }}, {})) AS property_{{ loop.index }}
{% endfor %}
