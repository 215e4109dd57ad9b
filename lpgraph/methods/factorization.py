"""Methods that learn a vector for each node."""

from typing import Annotated, Literal

from lpgraph.core.topology import Topology
from lpgraph.scoring.method import ANY_KIND, Needs, method
from lpgraph.scoring.parameters import Count, Grid, Property, Range, Seed
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.spec import Spec
lazy from lpgraph.scoring.learning.factorization import Factorization, Training
lazy from lpgraph.scoring.shapes.rescore import Rescore

# With pair features, all pairs are scored up to this many nodes, and a shortlist beyond.
FEW_NODES = 1000
SHORTLIST = 200


def _needs(graph: Topology, rank: int, epochs: int, negative_ratio: int) -> Needs:
    per_sample = 1.5e-8 * rank * (rank / 4 if graph.kind == "directed" else 1)
    return Needs(
        48.0 * graph.size * rank, graph.link_count * epochs * (1 + negative_ratio) * per_sample, "lower rank"
    )


@method(
    reference="Menon and Elkan 2011",
    cost="fitting, then all nodes",
    kinds=ANY_KIND,
    symmetric=lambda kind: kind == "undirected",
    needs=_needs,
    learns=True,
)
def matrix_factorization(
    graph: Topology,
    rank: Annotated[int, Range(at_least=1, at_most=1024), Grid(8, 32)] = 32,
    loss: Annotated[Literal["log", "ranking"], Grid("log", "ranking")] = "log",
    features: tuple[Property, ...] = (),
    methods: tuple[Spec, ...] = (),
    epochs: Count = 50,
    learning_rate: Annotated[float, Range(above=0, at_most=10)] = 0.05,
    l2: Annotated[float, Range(at_least=0, at_most=10), Grid(0.0001, 0.01)] = 0.0001,
    negative_ratio: Annotated[int, Range(at_least=1, at_most=100)] = 5,
    shortlist: Count | None = None,
    seed: Seed = 0,
) -> Scorer:
    """The chance of a link from learned vectors, the node properties in `features` and scores of `methods`.

    The survey fits the links alone, which "everything is linked" would satisfy, so each link is set against
    `negative_ratio` unlinked pairs. With `methods` and over 1,000 nodes, `shortlist` is 200.
    """
    training = Training(rank, epochs, negative_ratio, loss == "ranking", learning_rate, l2, seed)
    scorer = Factorization(graph, training, features, methods)
    size = shortlist or (SHORTLIST if methods and graph.size > FEW_NODES else None)
    return scorer if size is None else Rescore(scorer, [scorer.factors], size, "the learned vectors")
