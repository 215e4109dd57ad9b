{# The jobs that write one of $types. Columns: job, type. #}
MATCH (job:_LpgraphJob) WHERE job.into IN $types
RETURN job.name AS job, job.into AS type
