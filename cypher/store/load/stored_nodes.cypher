{# All there is to know of the nodes of `label` with $low <= id < $high. Lists in step: ids, properties, label_counts. #}
MATCH (n:{{ label | quote }}) WHERE $low <= id(n) < $high
RETURN collect(id(n)) AS ids, collect(properties(n)) AS properties, collect(size(labels(n))) AS label_counts
