"""Real networks, by the name of their file: "com-dblp" is com-dblp.csv.gz anywhere under the data folder."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import lpgraph
from lpgraph.files.read import read_dataset

DEFAULT_FOLDER = Path(__file__).parent.parent.parent / "shared" / "data"


def folder():
    return Path(os.environ.get("LPGRAPH_DATA") or DEFAULT_FOLDER)


def path(name):
    for found in folder().rglob(f"{name}.csv*"):
        return found
    raise SystemExit(f"{folder()} has no {name}.csv or {name}.csv.gz; name the data folder with --data")


@cache
def links(name):
    return pd.read_csv(path(name))


def fresh_graph(name, **read_options):
    """A `Graph` that has computed nothing yet."""
    return lpgraph.read(links(name), **read_options)


@cache
def adjacency(name):
    """The undirected network for peers: a symmetric float64 CSR matrix, and the key of each row."""
    topology, keys = read_dataset(links(name)[["source", "target"]]).topology()
    return topology.arcs.astype(np.float64), keys.sources.keys


def sample_nodes(name, count=200):
    """The same random keys every time."""
    return np.random.default_rng(0).choice(adjacency(name)[1], count, replace=False).tolist()
