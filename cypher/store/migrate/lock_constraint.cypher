{# The one piece of schema outside migrations/, since they run under the lock that it backs. #}
CREATE CONSTRAINT lpgraph_lock_name IF NOT EXISTS
FOR (lock:_LpgraphLock) REQUIRE lock.name IS UNIQUE
