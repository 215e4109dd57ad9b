"""Every method through a `Network`: live, as a procedure, as a job and from the shell.

Each runs on the two networks of the `verbs` suite, with a plain definition and with a filtered one.
"""

import os
import subprocess
import time
from functools import cache, partial

import numpy as np
import pandas as pd

import lpgraph
from benchmarks import server
from benchmarks.harness import COMMAND, Row, best_of, case, refused
from benchmarks.plain import cypher
from benchmarks.suites.verbs import LARGE, METHODS, SMALL, agree, tables
from lpgraph.scoring.spec import Spec

LIVE = [name for name in METHODS if Spec(name).cypher and "undirected" in Spec(name).kinds]
UNDIRECTED = [name for name in METHODS if "undirected" in Spec(name).kinds]
FILTERS = {
    "where": {"active": True},
    "candidate_where": {"listed": True},
    "within": "tenant",
    "exclude_types": ["BLOCKS"],
    "allow_missing": ["BLOCKS"],
}
# The contenders take turns on the 200 nodes, until they have used so long.
LIVE_SECONDS = 1.5
WARMING_NODES = 3


@cache
def networks(name):
    """The plain network and the filtered one."""
    saved, (links, nodes) = "verbs_" + name.replace("-", "_"), tables(name)
    nodes = nodes.assign(active=nodes.id % 10 > 0, listed=nodes.id % 3 > 0, tenant=nodes.id // 3 % 2)
    plain = server.database().load(links, nodes=nodes, name=saved)
    fields = {name: getattr(plain.definition, name) for name in ("label", "relationship", "weight")}
    plain.snapshot()  # fills the page cache
    return {"plain": plain, "filtered": server.database().define(f"{saved}_filtered", **fields, **FILTERS)}


def sample_nodes(name):
    keys = tables(name)[1].id
    return np.random.default_rng(0).choice(keys[keys % 10 > 0], 200, replace=False).tolist()


@cache
def procedures(network):
    installed = network.install(LIVE)["procedure"]
    return {name.rpartition(".")[2]: name for name in installed}


def take_turns(contenders, nodes):
    """Each contender's mean seconds, and its scores, on the same nodes."""
    for ask in contenders.values():
        for node in nodes[-WARMING_NODES:]:
            ask(node)
    seconds, scores = dict.fromkeys(contenders, 0.0), {name: [] for name in contenders}
    for count, node in enumerate(nodes, 1):  # noqa: B007
        for name, ask in contenders.items():
            started = time.perf_counter()
            scores[name] += ask(node)
            seconds[name] += time.perf_counter() - started
        if sum(seconds.values()) > LIVE_SECONDS:
            break
    return count, {
        name: (seconds[name] / count, pd.DataFrame({"score": scores[name]})) for name in contenders
    }


def through_driver(text, node):
    return [row["score"] for row in server.run(text, source=node)]


def live(name, method):
    for kind, network in networks(name).items():
        contenders = {
            "predict": lambda node, network=network: network.predict(node, method=method)["score"].tolist(),
            "procedure": partial(through_driver, f"CALL {procedures(network)[method]}($source) YIELD score"),
        }
        label, (link,) = network.definition.label, network.definition.relationship
        if text := cypher.query(method, label, link, kind == "filtered"):
            contenders["peer"] = partial(through_driver, text)
        count, found = take_turns(contenders, sample_nodes(name))
        theirs, expected = found.pop("peer", (None, found["predict"][1]))
        for route, (seconds, scores) in found.items():
            note = f"{route}, {kind}, {count} nodes" + (
                "" if agree(scores, expected) else ": THE ANSWERS DIFFER"
            )
            yield Row(seconds, "plain Cypher" if text else "", theirs, faster=1, note=note)


@case(*LIVE)
def live_small(method):
    return live(SMALL, method)


@case(*LIVE)
def live_large(method):
    return live(LARGE, method)


def jobs(name, method, nodes=None):
    """A run that replaces the lists of the method before, beside the scoring that it contains."""
    for kind, network in networks(name).items():
        try:
            run = network.write(method=method, nodes=nodes, into=f"{network.name.upper()}_PREDICTED")
        except lpgraph.LpgraphError as error:
            yield Row(None, note=f"{kind}: {refused(error)}")
        else:
            yield Row(
                run.seconds, note=f"{kind}: {run.score_seconds:.3f} s of it scoring, {run.stored:,} rows"
            )


@case(*UNDIRECTED)
def job_small(method):
    return jobs(SMALL, method)


@case(*UNDIRECTED)
def job_large(method):
    return jobs(LARGE, method, sample_nodes(LARGE)[:32])


def shell(name, method):
    """One node's top 10, from the start of the process to its end."""
    network, node = networks(name)["plain"], str(sample_nodes(name)[0])
    words = [COMMAND, "predict", node, "--method", method, "--network", network.name]
    environment = os.environ | server.address().environment()
    timed = best_of(lambda: subprocess.run(words, env=environment, capture_output=True, text=True), repeats=1)
    return Row(timed.seconds, note=timed.value.stderr.partition(";")[0] if timed.value.returncode else "")


@case(*UNDIRECTED)
def shell_small(method):
    return shell(SMALL, method)


@case(*UNDIRECTED)
def shell_large(method):
    return shell(LARGE, method)
