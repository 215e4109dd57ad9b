"""Local methods that use communities, which a node property names. A missing value matches nothing."""

from typing import Annotated

from lpgraph.scoring.formula import Formula
from lpgraph.scoring.method import method
from lpgraph.scoring.parameters import Property, Range


@method(reference="Neo4j Graph Data Science")
def same_community(community: Property = "community") -> Formula:
    """1 if the two are in one community. It is a feature or a filter; suggestions have a common neighbour."""
    return Formula("same", community=community)


@method(reference="Soundarajan and Hopcroft 2012")
def cn_soundarajan_hopcroft(community: Property = "community") -> Formula:
    """Common neighbours, those in the pair's community counting twice."""
    return Formula("c + sum(within)", community=community)


@method(reference="Soundarajan and Hopcroft 2012")
def ra_soundarajan_hopcroft(community: Property = "community") -> Formula:
    """Resource allocation over the common neighbours in the pair's community."""
    return Formula("sum(within / kz)", community=community)


@method(reference="Valverde-Rebaza and Lopes 2012")
def within_inter_cluster(
    community: Property = "community", delta: Annotated[float, Range(above=0)] = 0.001
) -> Formula:
    """Common neighbours in the pair's community, over those outside it."""
    return Formula("sum(within) / (c - sum(within) + delta)", community=community, delta=delta)
