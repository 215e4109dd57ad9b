{# Wait for the lock $name and keep it until the transaction ends. The node is never committed. #}
MERGE (:_LpgraphLock {name: $name})
