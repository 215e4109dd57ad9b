"""The learned methods: fitting, then every node's top 10."""

import subprocess
import sys
from functools import partial

from benchmarks import gds_pipeline
from benchmarks.data import fresh_graph, links, path
from benchmarks.harness import Row, best_of, case
from benchmarks.yardstick import yardstick
from lpgraph.files.read import read_dataset
from lpgraph.scoring.spec import Spec

MODELS = Spec("classifier").method.parameters["model"].choices
PEAK_MEMORY = """
import resource, sys, lpgraph
lpgraph.read(sys.argv[1]).predict(method="auto")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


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
    command = [sys.executable, "-c", PEAK_MEMORY, str(path(name))]
    timed = best_of(lambda: subprocess.check_output(command), repeats=1)
    return Row(timed.seconds, note=f"peak {int(timed.value) / 1e9:.1f} GB; the target is 4")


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
