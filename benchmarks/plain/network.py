"""What a short script does with a network in Neo4j: export it, score it in scipy, and write the lists.

`run(query, **parameters)` gives a query's records. `filtered` is as in `cypher.query`, with no blocks yet.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.harness import CORES
from benchmarks.plain import verbs
from benchmarks.plain.scores import Plain, SmallPlain

BATCH_ROWS = 1_000
DENSE_NODES = 2_000


def export(run, label, link, filtered):
    """The table of nodes, and the matrix of weights between its rows."""
    member = f":{label} {{active: true}}" if filtered else f":{label}"
    columns = ("id", "community", *(("listed", "tenant") if filtered else ()))
    (nodes,) = run(
        f"MATCH (a{member}) RETURN {', '.join(f'collect(a.{name}) AS {name}' for name in columns)}"
    )
    ((starts, ends, weights),) = run(
        f"MATCH (a{member})-[r:{link}]->(b{member}) RETURN collect(a.id), collect(b.id), collect(r.weight)"
    )
    nodes = pd.DataFrame(dict(nodes)).set_index("id").sort_index()
    places = [nodes.index.get_indexer(keys) for keys in (starts, ends)]
    arcs = sparse.csr_array((weights, places), (len(nodes), len(nodes)))
    return nodes, arcs.maximum(arcs.T).tocsr()


def forms(size, filtered=False):
    """A filter may cut a network into parts, which some dense forms do not allow."""
    return SmallPlain if size <= DENSE_NODES and not filtered else Plain


def predict(run, method, label, link, filtered, keys=None):
    """The top 10 of these keys, or of all."""
    nodes, weights = export(run, label, link, filtered)
    dense = keys is None and len(nodes) <= DENSE_NODES
    plain = forms(len(nodes), filtered)(weights, nodes.community.to_numpy(), dense=dense)
    scores = getattr(plain, method)()
    sources = np.arange(len(nodes)) if keys is None else np.sort(nodes.index.get_indexer(keys))
    if filtered:
        tenants, listed = nodes.tenant.to_numpy(), nodes.listed.to_numpy()
        lists = pd.concat(
            verbs.predict(scores, plain.A, sources[tenants[sources] == tenant], listed & (tenants == tenant))
            for tenant in np.unique(tenants[sources])
        )
    else:
        lists = verbs.predict(scores, plain.A, sources)
    return lists.assign(source=nodes.index[lists.source], target=nodes.index[lists.target])


def write(run, lists, method, label, into):
    """Delete the old rows, and create the new ones on all cores."""
    run(f"MATCH ()-[old:{into}]->() DELETE old")
    lists = lists.sort_values(["source", "score"], ascending=[True, False])
    lists["rank"] = lists.groupby("source").cumcount() + 1
    query = (
        "UNWIND range(0, size($source) - 1) AS i "
        f"MATCH (a:{label} {{id: $source[i]}}), (b:{label} {{id: $target[i]}}) "
        f"CREATE (a)-[:{into} {{score: $score[i], rank: $rank[i], method: $method, job: 'plain'}}]->(b)"
    )

    def batch(start):
        run(query, method=method, **lists[start : start + BATCH_ROWS].to_dict("list"))

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(batch, range(0, len(lists), BATCH_ROWS)))
    return lists
