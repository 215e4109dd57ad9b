"""Each node's top 10, by the main two- and three-step methods, on networks of several kinds."""

import pandas as pd

from benchmarks import data
from benchmarks.accuracy.common import options, show

METHODS = ["jaccard", "adamic_adar", "resource_allocation", "l3", "superposed_random_walk"]
FOR_ARCS = ["similar_node_voting", "reciprocity"]
UNDIRECTED = ("NSC", "INF", "USA", "cora", "seal-yeast", "seal-ecoli", "seal-router")
DIRECTED = ("polblogs", "collegemsg")


def main():
    options(__doc__)
    figures = {}
    for name in (*UNDIRECTED, *DIRECTED):
        graph = data.fresh_graph(name, directed=name in DIRECTED)
        table = graph.evaluate(METHODS + FOR_ARCS * (name in DIRECTED)).table
        figures[name] = table.set_index("method")["map_at_k"]
    table = pd.DataFrame(figures).loc[[*METHODS, *FOR_ARCS, "popularity"]]
    cells = table.map("{:.3f}".format, na_action="ignore").fillna("")
    show("map_at_k, k = 10", cells.mask(table == table.max(), "**" + cells + "**"))


if __name__ == "__main__":
    main()
