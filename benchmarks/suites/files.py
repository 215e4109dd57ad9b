"""Reading each format, through to the arrays that methods use, and writing results."""

import gzip
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import networkx as nx
import pandas as pd

from benchmarks.data import links, path
from benchmarks.harness import Row, best_of, case
from lpgraph.files import output
from lpgraph.files.read import read_dataset
from lpgraph.files.replace import replace_file
from lpgraph.server.fetch import cache_folder

INPUTS = cache_folder() / "benchmarks"
SIZES = {"100k": 100_000, "1m": 1_000_000}
WITHOUT_PYARROW = """
import sys, timeit
sys.modules["pyarrow"] = None
from lpgraph.files.read import read_dataset
print(min(timeit.repeat(lambda: read_dataset(sys.argv[1]).topology(), number=1, repeat=3)))
"""


def read(data):
    return read_dataset(data).topology()[0]


def networkx_edge_list(file):
    with gzip.open(file) as stream:
        next(stream)
        return nx.read_edgelist(stream, delimiter=",", nodetype=int, data=False, comments=None)


@case("com-dblp")
def edge_list(name):
    ours, theirs = best_of(lambda: read(path(name))), best_of(lambda: networkx_edge_list(path(name)))
    assert (ours.value.size, ours.value.arcs.nnz) == (len(theirs.value), 2 * theirs.value.size())
    yield Row(ours.seconds, "networkx.read_edgelist", theirs.seconds, faster=4)
    bare = float(subprocess.check_output([sys.executable, "-c", WITHOUT_PYARROW, path(name)]))
    yield Row(bare, "networkx.read_edgelist", theirs.seconds, faster=4, note="without pyarrow")


@cache
def first_links(size):
    """Weighted links of com-dblp, between nodes numbered from 1."""
    ends = links("com-dblp").to_numpy()[: SIZES[size]]
    numbers = pd.factorize(ends.ravel())[0].reshape(-1, 2) + 1
    frame = pd.DataFrame(numbers, columns=["source", "target"])
    return frame.assign(weight=(frame["source"] % 1000 + 1) / 8)


def as_text(opening, link, closing="", node=""):
    def write(frame, file):
        count = frame[["source", "target"]].max(axis=None)
        nodes = "".join(map(node.format, range(1, count + 1)))
        rows = "".join(link.format(*row) for row in frame.itertuples(index=False))
        replace_file(
            file, (opening.format(count=count, nodes=nodes, links=len(frame)) + rows + closing).encode()
        )

    return write


# For each file name: how to write it, and a well-known reader of it.
FORMATS = {
    "csv": (output.write_table, pd.read_csv),
    "names.csv": (as_text("source,target,weight\n", "Node {},Node {},{}\n"), pd.read_csv),
    "konect": (as_text("% sym positive\n", "{} {} {}\n"), None),
    "parquet": (output.write_table, pd.read_parquet),
    "jsonl": (output.write_table, lambda file: pd.read_json(file, lines=True)),
    "xlsx": (output.write_table, lambda file: pd.read_excel(file, engine="calamine")),
    "mtx": (
        as_text("%%MatrixMarket matrix coordinate real symmetric\n{count} {count} {links}\n", "{} {} {}\n"),
        None,
    ),
    "net": (as_text("*Vertices {count}\n{nodes}*Edges\n", "{} {} {}\n", node='{0} "n{0}"\n'), nx.read_pajek),
    "gml": (
        as_text(
            "graph [\n{nodes}",
            "edge [ source {} target {} weight {} ]\n",
            "]",
            'node [ id {0} label "n{0}" ]\n',
        ),
        nx.read_gml,
    ),
    "graphml": (
        as_text(
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
            '<key id="w" for="edge" attr.name="weight" attr.type="double"/><graph>{nodes}',
            '<edge source="{}" target="{}"><data key="w">{}</data></edge>\n',
            "</graph></graphml>",
            '<node id="{}"/>\n',
        ),
        nx.read_graphml,
    ),
    "gexf": (
        as_text(
            '<gexf xmlns="http://www.gexf.net/1.2draft"><graph><nodes>{nodes}</nodes><edges>',
            '<edge source="{}" target="{}" weight="{}"/>\n',
            "</edges></graph></gexf>",
            '<node id="{}"/>\n',
        ),
        nx.read_gexf,
    ),
}


def input_file(suffix, size):
    """Made once, and named after its links, so that other data gets another file."""
    frame = first_links(size)
    file = INPUTS / f"links-{size}-{pd.util.hash_pandas_object(frame).sum():x}.{suffix}"
    if not file.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        FORMATS[suffix][0](frame, file)
    return file


@case(*(f"{suffix}-{size}" for size in SIZES for suffix in FORMATS))
def formats(name):
    suffix, size = name.split("-")
    file, frame, peer = input_file(suffix, size), first_links(size), FORMATS[suffix][1]
    ours = best_of(lambda: read(file), repeats=2 if size == "100k" else 1)
    assert (ours.value.arcs.nnz, ours.value.links.weights.sum()) == (2 * len(frame), frame["weight"].sum())
    # networkx takes minutes and gigabytes for a million links.
    if peer is None or size != "100k":
        return Row(ours.seconds)
    theirs = best_of(lambda: peer(file), repeats=1 if peer.__module__.startswith("networkx") else 2)
    library = "networkx" if isinstance(theirs.value, nx.Graph) else "pandas, which builds no graph"
    return Row(ours.seconds, library, theirs.seconds)


@case(*output.FORMATS)
def write_100k(format):
    frame = first_links("100k").assign(rank=1, method="resource_allocation")
    with tempfile.TemporaryDirectory() as folder:
        return Row(
            best_of(lambda: output.write_table(frame, Path(folder, "result"), format), repeats=1).seconds
        )
