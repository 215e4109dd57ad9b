"""Methods that fit a model of how the network came about."""

from typing import Annotated

from lpgraph.core import quantities
from lpgraph.core.duration import MOST_SETUP_SECONDS, require_time
from lpgraph.core.topology import Topology
from lpgraph.scoring.method import ANY_KIND, Needs, method
from lpgraph.scoring.parameters import Count, Grid, Range, Seed
from lpgraph.scoring.scorer import Scorer
lazy from lpgraph.scoring.shapes.cooccurrence import Cooccurrence
lazy from lpgraph.scoring.shapes.cycles import Cycles, four_step_walks
lazy from lpgraph.scoring.shapes.rescore import Rescore
lazy from lpgraph.scoring.shapes.samples import Dendrograms, Partitions, Samples, Schedule
lazy from lpgraph.scoring.shapes.series import Series

SAMPLED = "all nodes, for each sample"
Sweeps = Annotated[int, Range(at_least=0)]
Chains = Annotated[int, Range(at_least=1, at_most=10_000)]

# `local_cooccurrence` scores its whole reach up to this many nodes, and a shortlist beyond.
FEW_NODES = 200
SHORTLIST = 50


def _sampler_needs(graph: Topology, schedule: Schedule, memory: float, step_seconds: float) -> Needs:
    way_out = "lower samples and burn_in, or use auto or a local method"
    seconds = schedule.steps(graph) * step_seconds
    require_time(seconds, f"sampling {graph.size:,} nodes", way_out, 2 * MOST_SETUP_SECONDS)
    return Needs(memory, seconds, way_out)


def _tree_needs(graph: Topology, samples: int, burn_in: int, chains: int) -> Needs:
    memory = graph.size * (16.0 * samples + chains * graph.size / 4)
    return _sampler_needs(graph, Schedule(samples, burn_in, chains, 0), memory, 3e-7 + 3e-11 * graph.size)


def _block_needs(graph: Topology, samples: int, burn_in: int, chains: int) -> Needs:
    memory = 8.0 * samples * graph.size + 8e6 * chains
    return _sampler_needs(graph, Schedule(samples, burn_in, chains, 0), memory, 2e-8 * graph.size**0.5)


@method(reference="Clauset, Moore and Newman 2008", cost=SAMPLED, needs=_tree_needs)
def hierarchical_structure(
    graph: Topology, samples: Count = 2000, burn_in: Sweeps = 1000, chains: Chains = 4, seed: Seed = 0
) -> Scorer:
    """The density of links where the two meet in a hierarchy, averaged over likely hierarchies.

    Each of the `chains` makes `burn_in` sweeps of n proposals, and then gives a sample after each sweep.
    Chains mix slowly, so the scores are worth little past about 2,000 nodes.
    """
    return Samples(graph, Dendrograms, Schedule(samples, burn_in, chains, seed))


@method(reference="Guimerà and Sales-Pardo 2009", cost=SAMPLED, kinds=ANY_KIND, needs=_block_needs)
def stochastic_block_model(
    graph: Topology, samples: Count = 2000, burn_in: Sweeps = 1000, chains: Chains = 4, seed: Seed = 0
) -> Scorer:
    """The density of links between the groups of the two, averaged over likely partitions into groups.

    It samples as `hierarchical_structure` does, starting from Louvain's communities, and suits up to about
    5,000 nodes. The densities are integrated out; with the survey's plain ratios, groups of one fit best.
    """
    return Samples(graph, Partitions, Schedule(samples, burn_in, chains, seed))


def _cycle_needs(graph: Topology, order: int) -> Needs:
    seconds = 3e-9 * (2 * float(four_step_walks(graph).sum()) + 4.0 * graph.size**2) if order == 4 else 0
    require_time(seconds, "counting the paths of four steps", "use order=3", MOST_SETUP_SECONDS)
    return Needs(seconds=seconds)


@method(reference="Huang 2006", cost="paths of `order` steps", needs=_cycle_needs)
def cycle_formation(
    graph: Topology, order: Annotated[int, Range(at_least=2, at_most=4), Grid(2, 3)] = 3
) -> Scorer:
    """The log-odds of a link, given how many paths of each length up to `order` it would close to cycles.

    Each length counts by how often the network closes such paths, and may count against a link. The survey
    leaves that fit undefined, so it is rebuilt here. `order=4` suits small graphs only.
    """
    return Cycles(graph, order)


@method(
    reference="Wang, Satuluri and Parthasarathy 2007", cost="a small model for each candidate", kinds=ANY_KIND
)
def local_cooccurrence(
    graph: Topology,
    max_length: Annotated[int, Range(at_least=2, at_most=4)] = 3,
    neighborhood_size: Annotated[int, Range(at_least=3, at_most=12), Grid(4, 6, 8)] = 6,
    shortlist: Count | None = None,
) -> Scorer:
    """The chance that the two share an event, by a maximum-entropy model of the nodes between them.

    Events are the shared nodes of a `through` network, and otherwise the links. The model holds about
    `neighborhood_size` nodes from the paths of up to `max_length` steps. Past 200 nodes, `shortlist` is 50.
    """
    by_length = {length: 0.01 ** (length - 2) for length in range(2, max_length + 1)}
    near = Series(graph, by_length, quantities.inverse(quantities.degrees(graph)))
    size = shortlist or (graph.size if graph.size <= FEW_NODES else SHORTLIST)
    return Rescore(Cooccurrence(graph, max_length, neighborhood_size), [near], size, "short paths")
