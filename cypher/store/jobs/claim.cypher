{# Give the name $job to $network and the type $into, unless it is taken. #}
MERGE (job:_LpgraphJob {name: $job})
ON CREATE SET job.network = $network, job.into = $into, job.runs = 0, job.failures = 0
