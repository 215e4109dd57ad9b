"""Print one node's top 10 as CSV: `python -m benchmarks.plain METHOD LABEL TYPE KEY`, with NEO4J_URI set."""

import os
import sys

import neo4j

from benchmarks.plain import cypher

method, label, link, key = sys.argv[1:]
auth = os.environ["NEO4J_USERNAME"], os.environ["NEO4J_PASSWORD"]
with neo4j.GraphDatabase.driver(os.environ["NEO4J_URI"], auth=auth) as driver:

    def run(query, **parameters):
        return driver.execute_query(query, parameters, database_=os.environ["NEO4J_DATABASE"]).records

    if text := cypher.query(method, label, link, filtered=False):
        rows = run(text, source=int(key))
    else:
        from benchmarks.plain.network import predict

        rows = predict(run, method, label, link, False, [int(key)])[["target", "score"]].itertuples(
            index=False
        )
print("target,score", *(f"{target},{score}" for target, score in rows), sep="\n")
