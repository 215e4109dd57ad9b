import pytest

from tests import worked

UNDIRECTED = {
    "local_path": (3.005, 1, 0.005),
    "local_random_walk": (0.0230769, 0, 0.0266026),
    "superposed_random_walk": (0.0833333, 0.025641, 0.0266026),
    "ora_cni": (0.966967, 0.333333, 0.000345833),
    "friendlink": (0.583333, 0.166667, 0.0833333),
    "propflow": (0.283333, 0.111111, 0.115278),
    "l3": (1.22181, 0, 1.30916),
    "katz(beta=0.1)": (0.0396495, 0.0108367, 0.00658081),
    "global_lhn": (0.0187209, 0.0238058, 0.00113033),
    "random_walk_restart": (0.0872541, 0.0702222, 0.0240918),
    "flow_propagation": (0.0863591, 0.0608142, 0.0240918),
    "max_entropy_random_walk": (0.0909706, 0.0613624, 0.0228661),
    "random_forest_kernel": (0.0942507, 0.0610745, 0.0482564),
    "linear_optimization(alpha=0.1)": (0.157377, -0.0100461, 0.211067),
    "ch2_l3": (11.6569, 0, 19.2733),
    "ch3_l3": (4.12132, 0, 5),
    "negated_shortest_path": (-2, -2, -3),
    "common_neighbor_centrality": (3.2, 1.6, 0.533333),
    "random_walk": (0.156969, 0.0664167, 0.0800236),
    "simrank": (0.367288, 0.417025, 0.127475),
    "laplacian_pseudoinverse": (-0.0320366, -0.218121, -0.473684),
    "average_commute_time": (1.63265, 0.604915, 0.952381),
    "blondel": (0.151851, 0.0202927, 0.0708032),
    "blondel(iterations=none)": (0.149259, 0.0183573, 0.0749017),
    "ease(l2=10)": (0.19912, -0.0109189, 0.264031),
}
DIRECTED = {
    "directed_friendlink": (0.35, 0.2, 0.0333333, 0.0166667),
    "directed_propflow": (0.666667, 0.388889, 0.222222, 0.0833333),
    "wtf_salsa(circle=3)": (0, 0.125, 0.125, 0),
}


@pytest.mark.parametrize("method", UNDIRECTED)
def test_undirected(method):
    scores = worked.undirected().score(worked.PAIRS, method=method).score
    assert list(scores) == worked.close_to(UNDIRECTED[method])


@pytest.mark.parametrize("method", DIRECTED)
def test_directed(method):
    scores = worked.directed().score(worked.DIRECTED_PAIRS, method=method).score
    assert list(scores) == worked.close_to(DIRECTED[method])
