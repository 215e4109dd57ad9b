"""From a method and a graph to a scorer."""

from lpgraph.core.memory import require_memory
from lpgraph.core.topology import Topology
from lpgraph.scoring.formula import Formula
from lpgraph.scoring.scorer import Scorer
from lpgraph.scoring.shapes.neighbourhood import Neighbourhood
from lpgraph.scoring.shapes.rescore import Rescore
from lpgraph.scoring.spec import Spec


def prepare(spec: Spec, graph: Topology, max_intermediate_degree: int | None = None) -> Scorer:
    """Build or fit the scorer, unless the method does not suit the graph or would not fit in memory."""
    check(spec, graph)
    declared = spec.method
    built = declared.function(**({"graph": graph} if declared.takes_graph else {}), **spec.values)
    scorer = Neighbourhood(graph, built, max_intermediate_degree) if isinstance(built, Formula) else built
    if spec.shortlist is None:
        return scorer
    # Without the weights, which the method itself may not need and which may be faulty.
    cheap = Spec.default(graph.kind, weighted=False)
    cheap = Spec.of(cheap, weighted=False) if "weighted" in cheap.method.parameters else cheap
    return Rescore(scorer, [prepare(cheap, graph)], spec.shortlist, str(cheap.name))


def check(spec: Spec, graph: Topology) -> None:
    spec.require_kind(graph.kind)
    needs = spec.needs(graph)
    require_memory(needs.memory, f"{spec} on {graph.size:,} nodes", needs.way_out)
