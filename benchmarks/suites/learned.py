"""The learned methods: fitting, then every node's top 10."""

import sys
from functools import partial

from benchmarks import gds_pipeline
from benchmarks.data import fresh_graph, links, path
from benchmarks.harness import Row, best_of, case, with_peak
from benchmarks.yardstick import yardstick
from lpgraph.files.read import read_dataset
from lpgraph.scoring.spec import Spec

MODELS = Spec("classifier").method.parameters["model"].choices
AUTO = "import sys, lpgraph; lpgraph.read(sys.argv[1]).predict(method='auto')"


def _time(name, method, repeats=1):
    fresh_graph("CEL").predict(method=method, shortlist=10)  # loads the kernels and the libraries
    timed = best_of(
        lambda graph: graph.predict(method=method), setup=partial(fresh_graph, name), repeats=repeats
    )
    assert len(timed.value), "there is nothing to time"
    return timed.seconds


@case("com-dblp")
def auto(name):
    return Row(_time(name, "auto"), "yardstick", yardstick(name).seconds, at_most=200)


@case("com-dblp")
def auto_memory(name):
    """A whole process: reading, fitting and predicting."""
    timed = best_of(lambda: with_peak([sys.executable, "-c", AUTO, path(name)]), repeats=1)
    return Row(timed.seconds, note=f"peak {timed.value[1]:.1f} GB; the target is 4")


@case("ca-astroph", "email-enron")
def auto_beside_gds(name):
    """The peer's first run warms its server. Its projection is not timed."""
    topology = read_dataset(links(name)).topology()[0]
    theirs = min(gds_pipeline.predict(topology).seconds for _ in range(2))
    return Row(_time(name, "auto", repeats=2), "GDS pipeline", theirs, faster=2)


@case("HMT")
def others(name):
    for method in ("cmaes_blend", "stacking", *(f"classifier(model={model})" for model in MODELS)):
        yield Row(_time(name, method), note=method)
