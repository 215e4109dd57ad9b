"""Local methods that use the weights of links, or their decay with time."""

from typing import Annotated

from lpgraph.scoring.formula import Formula
from lpgraph.scoring.method import method
from lpgraph.scoring.parameters import Grid

Exponent = Annotated[float, Grid(-0.5, 0.0, 0.25, 0.5, 1.0)]


@method(reference="Lü and Zhou 2010")
def weighted_common_neighbors(exponent: Exponent = 1.0) -> Formula:
    """The weights on the paths through common neighbours.

    Weights are raised to `exponent`: 0 ignores them, and a negative one favours weak ties.
    """
    return Formula("sum(wxz + wzy)", exponent=exponent)


@method(reference="Lü and Zhou 2010")
def weighted_adamic_adar(exponent: Exponent = 1.0) -> Formula:
    """The weights on those paths, discounted by the logarithm of the common neighbour's strength."""
    return Formula("sum((wxz + wzy) / log1p(sz))", exponent=exponent)


@method(reference="Lü and Zhou 2010")
def weighted_resource_allocation(exponent: Exponent = 1.0) -> Formula:
    """The weights on those paths, as a share of the common neighbour's strength."""
    return Formula("sum((wxz + wzy) / sz)", exponent=exponent)
