{# The runs of $job, or of all jobs if that is null, the newest first. Column: run, a map. #}
MATCH (run:_LpgraphRun) WHERE $job IS NULL OR run.job = $job
RETURN properties(run) AS run
ORDER BY run.started_at DESC, run.run DESC
