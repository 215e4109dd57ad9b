import networkx as nx
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def links():
    """A clustered network with weights, and its links either way round."""
    random = np.random.default_rng(0)
    edges = np.array(nx.powerlaw_cluster_graph(60, 3, 0.6, seed=1).edges)
    table = pd.DataFrame(random.permuted(edges, axis=1), columns=["source", "target"])
    return table.assign(weight=random.uniform(0.5, 3, len(table)))


@pytest.fixture
def timed(links):
    """The same with a day for each link, from 2024-01-01."""
    return links.assign(time=1_704_067_200 + 86_400 * np.random.default_rng(1).permutation(len(links)))
