"""Local methods: the score of a pair comes from its common neighbours."""

from typing import Annotated

from lpgraph.core import quantities
from lpgraph.core.topology import Topology
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.method import ANY_KIND, method
from lpgraph.scoring.parameters import Grid, Property, Range
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.scoring.shapes.information import MutualInformation
lazy from lpgraph.scoring.shapes.neighbourhood import Neighbourhood
lazy from lpgraph.scoring.shapes.simple import ByTarget

TRIANGLES = "two-step paths and triangles"
Smoothing = Annotated[float, Range(above=0), Grid(0.5, 1.0)]


@method()
def formula(
    text: str, directed: bool = False, exponent: float = 1.0, community: Property | None = None
) -> Formula:
    """Your own score over common neighbours, such as `formula('sum(1 / sqrt(kz))')`."""
    return Formula(text, directed=directed, exponent=exponent, community=community)


@method(reference="Liben-Nowell and Kleinberg 2007")
def common_neighbors() -> Formula:
    """The number of common neighbours."""
    return Formula("c")


@method(reference="Adamic and Adar 2003")
def adamic_adar() -> Formula:
    """Common neighbours, each discounted by the logarithm of its degree."""
    return Formula("sum(1 / ln(kz))")


@method(reference="Zhou, Lü and Zhang 2009")
def resource_allocation() -> Formula:
    """Common neighbours, each discounted by its degree."""
    return Formula("sum(1 / kz)")


@method(reference="Zhang et al. 2014", cost=TRIANGLES)
def ra_cni() -> Formula:
    """Resource allocation, plus |1/ki - 1/kj| for each link i-j between common neighbours.

    Both ends of such a link are common neighbours, which is the reading that reproduces the survey's tables.
    """
    return Formula("sum((1 + hz) / kz)")


@method(reference="Barabási and Albert 1999")
def preferential_attachment() -> Formula:
    """The product of the two degrees. Any pair has a score, but suggestions have a common neighbour."""
    return Formula("kx * ky")


@method(reference="Jaccard 1901")
def jaccard() -> Formula:
    """Common neighbours as a share of all neighbours of the two."""
    return Formula("c / (kx + ky - c)")


@method(reference="Salton and McGill 1983")
def salton() -> Formula:
    """The cosine between the two neighbourhoods."""
    return Formula("c / sqrt(kx * ky)")


@method(reference="Sørensen 1948")
def sorensen() -> Formula:
    """Common neighbours over the mean of the two degrees."""
    return Formula("2 * c / (kx + ky)")


@method(reference="Ravasz et al. 2002")
def hub_promoted() -> Formula:
    """Common neighbours over the smaller degree."""
    return Formula("c / min(kx, ky)")


@method(reference="Ravasz et al. 2002")
def hub_depressed() -> Formula:
    """Common neighbours over the larger degree."""
    return Formula("c / max(kx, ky)")


@method(reference="Leicht, Holme and Newman 2006")
def local_lhn() -> Formula:
    """Common neighbours over the number that the degrees would lead one to expect."""
    return Formula("c / (kx * ky)")


@method(reference="Dong et al. 2011", cost=TRIANGLES)
def individual_attraction() -> Formula:
    """Resource allocation that favours common neighbours which are linked to each other."""
    return Formula("sum((gz + 2) / kz)")


@method(reference="Dong et al. 2011", cost=TRIANGLES)
def simple_individual_attraction() -> Formula:
    """Resource allocation, scaled by the links per common neighbour among them."""
    return Formula("sum(1 / kz) * (sum(gz) / 2 + 2) / c")


@method(reference="Tan, Xia and Zhu 2014", cost=TRIANGLES, hops=2, totals=True, cypher="mutual_information")
def mutual_information(graph: Topology) -> Scorer:
    """What the common neighbours tell of a link, in bits, less the surprise of that link. Often negative.

    A common neighbour in no triangle adds 0; by the printed formula it would veto the pair.
    """
    return MutualInformation(graph)


def _naive_bayes(discount: str, smoothing: float) -> Formula:
    odds = "(n * (n - 1) / (2 * m) - 1) * (tz + smoothing) / (kz * (kz - 1) / 2 - tz + smoothing)"
    return Formula(f"sum(ln({odds}){discount})", smoothing=smoothing)


@method(reference="Liu et al. 2011", cost=TRIANGLES)
def lnb_cn(smoothing: Smoothing = 0.5) -> Formula:
    """Local naive Bayes: each common neighbour adds the log-odds that its neighbours are linked."""
    return _naive_bayes("", smoothing)


@method(reference="Liu et al. 2011", cost=TRIANGLES)
def lnb_aa(smoothing: Smoothing = 0.5) -> Formula:
    """Local naive Bayes with the discount of Adamic-Adar."""
    return _naive_bayes(" / ln(kz)", smoothing)


@method(reference="Liu et al. 2011", cost=TRIANGLES)
def lnb_ra(smoothing: Smoothing = 0.5) -> Formula:
    """Local naive Bayes with the discount of resource allocation."""
    return _naive_bayes(" / kz", smoothing)


@method(reference="Cannistraci et al. 2013", cost=TRIANGLES)
def car_cn() -> Formula:
    """Common neighbours plus the links among them. This is the survey's sum; the original is a product."""
    return Formula("sum(1 + gz / 2)")


@method(reference="Cannistraci et al. 2013", cost=TRIANGLES)
def car_aa() -> Formula:
    """Adamic-Adar, with each common neighbour counted once for each other one that it is linked to."""
    return Formula("sum(gz / log2(kz))")


@method(reference="Cannistraci et al. 2013", cost=TRIANGLES)
def car_ra() -> Formula:
    """Resource allocation, counting a common neighbour once for each other one that it is linked to."""
    return Formula("sum(gz / kz)")


@method(reference="Chua, Sung and Wong 2006")
def functional_similarity_weight() -> Formula:
    """Overlap as seen from each end, with a penalty for a degree below the mean.

    The survey squares one end's factor, which depends on the order of the pair; this multiplies both.
    """
    return Formula("(2 * c / (max(kx, kbar) + c)) * (2 * c / (max(ky, kbar) + c))")


_FIRST_ITERATION = Formula("2 * c / (max(kx, kbar) + max(ky, kbar))")


@method(
    reference="Liu, Li and Wong 2008",
    cost=TRIANGLES,
    hops=lambda iterations: 2 if iterations == 1 else None,
    totals=True,
    cypher=lambda iterations: _FIRST_ITERATION if iterations == 1 else None,
)
def local_interacting_score(
    graph: Topology, iterations: Annotated[int, Range(at_least=1, at_most=100), Grid(1, 2, 3)] = 2
) -> Scorer:
    """Weighted overlap, where each link weighs its own score from the iteration before.

    Only `iterations=1` runs in Cypher.
    """
    links = quantities.neighbours(graph)
    scorer = Neighbourhood(graph, _FIRST_ITERATION)
    for _ in range(iterations - 1):
        weights = scorer.score_pairs(quantities.row_numbers(links), links.indices)
        mean = float(weights.sum()) / max(graph.size, 1)
        overlap = Formula("sum(wxz + wzy) / (max(sx, mean) + max(sy, mean))", mean=mean)
        scorer = Neighbourhood(graph, overlap, w=weights)
    return scorer


@method(reference="Neo4j Graph Data Science")
def total_neighbors() -> Formula:
    """The size of the union of the two neighbourhoods. Suggestions have a common neighbour."""
    return Formula("kx + ky - c")


@method(reference="Martínez, Berzal and Cubero 2016 (J. Comput. Sci.)", cost=TRIANGLES)
def adaptive_degree_penalization(
    graph: Topology, beta: Annotated[float, Range(at_least=0), Grid(1.5, 2.5, 3.5)] = 2.5
) -> Scorer:
    """Common neighbours, discounted by a power of their degree that grows with the graph's clustering."""
    power = beta * float(quantities.clustering(graph).sum()) / max(graph.size, 1)
    return Neighbourhood(graph, Formula("sum(kz ** -power)", power=power))


@method(reference="Cannistraci laboratory code", cost=TRIANGLES)
def ch2_l2() -> Formula:
    """Cannistraci-Hebb: favours common neighbours whose links stay among the common neighbours."""
    return Formula("sum((1 + gz) / (kz - gz - 1))")


@method(reference="Cannistraci laboratory code", cost=TRIANGLES)
def ch3_l2() -> Formula:
    """Cannistraci-Hebb, counting only the penalty for links that leave the common neighbours."""
    return Formula("sum(1 / (kz - gz - 1))")


@method(cost="one sort of the nodes", kinds=ANY_KIND, symmetric=False, cypher="popularity")
def popularity(graph: Topology) -> Scorer:
    """The target's degree, or followers: the baseline to beat, and the fallback for a new node."""
    return ByTarget(graph, quantities.in_degrees(graph))
