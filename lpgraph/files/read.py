"""From a file or an object to a checked `Dataset`."""

from typing import Any

import pandas as pd
from scipy import sparse

from lpgraph.core.dataset import Dataset
from lpgraph.core.topology import Kind
from lpgraph.files.options import ReadOptions


def read_dataset(data: Any, **options: Any) -> Dataset:
    """Read a network from a path, a DataFrame, pairs, a networkx graph or a matrix; see `ReadOptions`."""
    given = ReadOptions.of(options)
    directed, nodes = given.directed, given.nodes
    if sparse.issparse(data):
        starts, ends = data.nonzero()
        links = pd.DataFrame({"source": starts.astype("int64"), "target": ends.astype("int64")})
        nodes = pd.DataFrame(index=range(data.shape[0]))
    elif hasattr(data, "is_directed"):
        links = pd.DataFrame([{"source": a, "target": b, **d} for a, b, d in data.edges(data=True)])
        nodes = pd.DataFrame(list(data.nodes.values()), index=list(data))
        directed = data.is_directed() if directed is None else directed
    elif isinstance(data, list):
        links = pd.DataFrame(data).rename(columns={0: "source", 1: "target", 2: "weight", 3: "time"})
    else:
        links = data if isinstance(data, pd.DataFrame) else pd.read_csv(data)
    links = links.rename(
        columns={getattr(given, role): role for role in ("source", "target", "weight", "time")}
    )
    links = links.filter(["source", "target", "weight", "time"])
    links = links.astype(dict.fromkeys(links.columns[2:], float))
    kind: Kind = "two_sided" if given.two_sided else "directed" if directed else "undirected"
    if given.nodes is not None:
        nodes = nodes if isinstance(nodes, pd.DataFrame) else pd.read_csv(nodes)
        nodes = nodes if nodes.index.name else nodes.set_index(nodes.columns[0])
    return Dataset(links, kind, nodes)
