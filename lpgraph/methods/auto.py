"""The method for a user who chooses nothing."""

from functools import partial

from lpgraph.core.quantities import two_step_paths
from lpgraph.core.topology import Topology
from lpgraph.scoring.method import ANY_KIND, Needs, method
from lpgraph.scoring.parameters import Count, Seed
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.spec import Spec
lazy from lpgraph.scoring.learning.examples import Sampling, TooFewLinksError, draw_examples
lazy from lpgraph.scoring.learning.learned import Learned
lazy from lpgraph.scoring.learning.nearby import Nearby, shortlist_size
lazy from lpgraph.scoring.learning.perceptron import Perceptron
lazy from lpgraph.scoring.learning.structure import TRUSTED, structure
lazy from lpgraph.scoring.prepare import prepare
lazy from lpgraph.scoring.shapes.rescore import Rescore

SAMPLING = Sampling(holdout=0.1, most_holdouts=10, wanted_links=20_000, guided_ratio=4, uniform_ratio=2)


def _needs(graph: Topology) -> Needs:
    banks = 1 + (graph.kind == "directed") + (graph.links is not None)
    memory = graph.link_count * (300 + 250 * banks) + graph.size * 2500
    return Needs(memory, 2 + banks * (graph.link_count * 2e-5 + two_step_paths(graph).sum() * 2e-8))


@method(
    cost="fitting, then two-step paths and the shortlist",
    kinds=ANY_KIND,
    symmetric=lambda kind: kind == "undirected",
    needs=_needs,
    learns=True,
)
def auto(graph: Topology, shortlist: Count | None = None, seed: Seed = 0) -> Scorer:
    """The most accurate predictor that lpgraph can learn from this network, with no setting to choose.

    The score is the chance that the pair is a link, had a tenth of the links been hidden. Above 1,024 nodes,
    lists come from each source's best 40 to 256 candidates by a short walk, or from as many as `shortlist`
    says. On a network too small to learn from, it is the default method.
    """
    features = partial(structure, like=graph)
    try:
        examples = draw_examples(graph, SAMPLING, Nearby, features, seed)
    except TooFewLinksError:
        default = Spec.default(graph.kind, graph.weighted)
        scorer = prepare(default, graph)
        scorer.note = f"this network is too small for auto to learn from, so it used {default}"
        return scorer
    scorer = Learned(
        graph, features, examples, partial(Perceptron, links=graph.link_count, trusted=TRUSTED, seed=seed)
    )
    size = shortlist_size(graph, shortlist)
    return scorer if size >= graph.size else Rescore(scorer, [Nearby(graph)], size, "a short walk")
