"""Two small networks whose scores have been worked out, to six significant digits."""

import pandas as pd
import pytest

import lpgraph

EDGES = [
    (1, 2),
    (1, 3),
    (1, 4),
    (2, 3),
    (2, 5),
    (3, 4),
    (3, 5),
    (3, 6),
    (4, 5),
    (4, 7),
    (5, 6),
    (6, 7),
    (7, 8),
]
PAIRS = [(1, 5), (6, 8), (2, 7)]
COMMUNITIES = pd.DataFrame({"id": range(1, 9), "community": list("aaababbb")})

ARCS = [(1, 2), (1, 3), (2, 3), (2, 4), (2, 5), (3, 4), (4, 3), (4, 5), (4, 6)]
ARCS += [(5, 1), (5, 8), (6, 7), (7, 2), (7, 3), (7, 5), (7, 6), (8, 6)]
DIRECTED_PAIRS = [(1, 4), (1, 5), (1, 6), (1, 8)]

MIX = "alpha=0.5, beta=0.3, gamma=0.2"

LOCAL_SCORES = {
    "common_neighbors": (3, 1, 0),
    "adamic_adar": (2.25292, 0.910239, 0),
    "resource_allocation": (0.783333, 0.333333, 0),
    "ra_cni": (0.966667, 0.333333, 0),
    "preferential_attachment": (12, 3, 9),
    "jaccard": (0.75, 0.333333, 0),
    "salton": (0.866025, 0.57735, 0),
    "sorensen": (0.857143, 0.5, 0),
    "hub_promoted": (1, 1, 0),
    "hub_depressed": (0.75, 0.333333, 0),
    "local_lhn": (0.25, 0.333333, 0),
    "individual_attraction": (2.55, 0.666667, 0),
    "simple_individual_attraction": (1.04444, 0.666667, 0),
    "mutual_information": (-2.35802, -2.11548, -0.784832),
    "lnb_cn": (0.352341, -1.80281, 0),
    "lnb_aa": (0.36337, -1.64099, 0),
    "lnb_ra": (0.135424, -0.600936, 0),
    "car_cn": (5, 1, 0),
    "car_aa": (1.99228, 0, 0),
    "car_ra": (0.983333, 0, 0),
    "functional_similarity_weight": (0.822857, 0.221453, 0),
    "local_interacting_score": (0.891256, 0, 0),
    "weighted_common_neighbors": (12, 2, 0),
    "weighted_adamic_adar": (5.7901, 1.11622, 0),
    "weighted_resource_allocation": (1.74444, 0.4, 0),
    "total_neighbors": (4, 3, 6),
    "same_community": (1, 1, 0),
    "cn_soundarajan_hopcroft": (5, 2, 0),
    "ra_soundarajan_hopcroft": (0.533333, 0.333333, 0),
    "within_inter_cluster": (1.998, 1000, 0),
    "ch2_l2": (4.5, 0.5, 0),
    "ch3_l2": (2, 0.5, 0),
    "adaptive_degree_penalization": (0.850817, 0.357025, 0),
}
DIRECTED_SCORES = {
    f"similar_node_voting(vote=uniform, {MIX})": (1.5, 1.4, 0.7, 0.3),
    f"similar_node_voting(vote=inverse_degree, {MIX})": (1.03333, 0.45, 0.216667, 0.15),
    f"similar_node_voting(vote=pearson, {MIX})": (0.10435, 0.294355, 0.190006, 0),
    f"similar_node_voting({MIX})": (0.285774, 0.631319, 0.345546, 0),
    "directed_common_neighbors": (2, 1, 0, 0),
    "directed_adamic_adar": (1000000.91, 0.910238, 0, 0),
    "directed_resource_allocation": (1.33333, 0.333333, 0, 0),
}


def undirected_links():
    """Each link weighs the difference of its ends."""
    return pd.DataFrame([(a, b, abs(a - b)) for a, b in EDGES], columns=["source", "target", "weight"])


def undirected():
    return lpgraph.read(undirected_links(), nodes=COMMUNITIES)


def directed():
    return lpgraph.read(ARCS, directed=True)


def close_to(values):
    return pytest.approx(list(values), rel=1e-5, abs=1e-9)
