"""Every method through a `Network`: live, as a procedure, as a job and from the shell.

Each runs on the two networks of the `verbs` suite, with a plain definition and with a filtered one.
"""

import io
import os
import subprocess
import sys
import time
from functools import cache, partial

import numpy as np
import pandas as pd

import lpgraph
from benchmarks import server
from benchmarks.harness import COMMAND, Row, best_of, case, refused
from benchmarks.plain import cypher
from benchmarks.plain import network as plain_network
from benchmarks.suites.verbs import LARGE, METHODS, SMALL, agree, fresh, load_kernels, tables, too_long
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
LIVE_SECONDS = 3.0
WARMING_NODES, WARMING_JOBS = 3, 2
JOB_SOURCES = 32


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


def compared(note, ours, theirs):
    return note if agree(ours, theirs) else f"{note}: THE ANSWERS DIFFER"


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
            note = compared(f"{route}, {kind}, {count} nodes", scores, expected)
            yield Row(seconds, "plain Cypher" if text else "", theirs, faster=1, note=note)


@case(*LIVE)
def live_small(method):
    return live(SMALL, method)


@case(*LIVE)
def live_large(method):
    return live(LARGE, method)


def retried(query, **parameters):
    """Two writing threads can deadlock, which the driver then tries again."""
    return server.driver().execute_query(query, parameters, database_=server.address().database).records


def plain_job(network, method, filtered, keys):
    label, (link,) = network.definition.label, network.definition.relationship
    lists = plain_network.predict(server.run, method, label, link, filtered, keys)
    return plain_network.write(retried, lists, method, label, f"{network.name.upper()}_PLAIN")


def has_script(name, method, filtered=False):
    return hasattr(plain_network.forms(len(tables(name)[1]), filtered), method)


def runs(name, method, kind, keys):
    """Each side replaces the lists that it wrote for the method before."""
    network, filtered = networks(name)[kind], kind == "filtered"
    write = partial(network.write, method=method, nodes=keys, into=f"{network.name.upper()}_PREDICTED")
    try:
        ours = best_of(write, repeats=1)
    except lpgraph.LpgraphError as error:
        return Row(None, note=f"{kind}: {refused(error)}")
    if not has_script(name, method, filtered):
        return Row(ours.seconds, note=kind)
    theirs = best_of(lambda: plain_job(network, method, filtered, keys), repeats=1)
    note = compared(kind, network.stored(keys), theirs.value)
    return Row(ours.seconds, "a plain script", theirs.seconds, faster=2, note=note)


def job_sources(name):
    return None if name == SMALL else sample_nodes(name)[:JOB_SOURCES]


@cache
def warm_up(name):
    """Has the server plan and compile both sides' queries."""
    for kind in list(networks(name)) * WARMING_JOBS:
        for method in ("directed_adamic_adar", "same_community", "jaccard", "local_path", "katz"):
            runs(name, method, kind, job_sources(name))


def jobs(name, method):
    warm_up(name)
    if reason := too_long(method, fresh(name, directed=False)):
        return [Row(None, note=f"{kind}: {reason}") for kind in networks(name)]
    load_kernels(method, directed=False, labels=("many",))
    return [runs(name, method, kind, job_sources(name)) for kind in networks(name)]


@case(*UNDIRECTED)
def job_small(method):
    return jobs(SMALL, method)


@case(*UNDIRECTED)
def job_large(method):
    return jobs(LARGE, method)


def command(*words):
    """From the start of a process to its end."""
    run = partial(
        subprocess.run, env=os.environ | server.address().environment(), capture_output=True, text=True
    )
    return best_of(partial(run, words), repeats=1)


def shell(name, method):
    """One node's top 10. The plain script sends Cypher if it can, and otherwise exports the network."""
    network, node = networks(name)["plain"], sample_nodes(name)[0]
    label, (link,) = network.definition.label, network.definition.relationship
    if reason := too_long(method, fresh(name, directed=False)):
        return Row(None, note=f"shell: {reason}")
    load_kernels(method, directed=False, labels=("one",))
    if text := cypher.query(method, label, link, filtered=False):
        through_driver(text, node)  # has it planned
    if method in LIVE:
        network.predict(node, method=method)
    ours = command(COMMAND, "predict", str(node), "--method", method, "--network", network.name)
    if ours.value.returncode:
        return Row(None, note=f"shell: {refused(ours.value.stderr.strip())}")
    if not (text or has_script(name, method)):
        return Row(ours.seconds, note="shell")
    theirs = command(sys.executable, "-m", "benchmarks.plain", method, label, link, str(node))
    lists = (pd.read_csv(io.StringIO(each.value.stdout), dtype={"score": float}) for each in (ours, theirs))
    note = compared("shell", *lists)
    return Row(ours.seconds, "a plain script", theirs.seconds, faster=1 if text else 2, note=note)


@case(*UNDIRECTED)
def shell_small(method):
    return shell(SMALL, method)


@case(*UNDIRECTED)
def shell_large(method):
    return shell(LARGE, method)
