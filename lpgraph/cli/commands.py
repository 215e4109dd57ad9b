"""The commands that do more than call their verb.

A function that shares its name with a verb gets the verb's subject and options. Its own keyword parameters
become further options, and its docstring is added to the help.
"""

from typing import Any

import pandas as pd
lazy from scipy import sparse

import lpgraph
from lpgraph.api.evaluating import Evaluating
from lpgraph.api.verbs import Verbs
from lpgraph.cli.demo import demo as demo
from lpgraph.cli.output import brief
from lpgraph.cli.terminal import note
from lpgraph.cli.values import key
from lpgraph.core.errors import InputError, LpgraphError
from lpgraph.files.output import output_format
lazy from lpgraph.files.plots import plot_explanation
lazy from lpgraph.files.read import read_pairs


def methods() -> pd.DataFrame:
    """List the methods. A pipe or a file also gets their families, parameters, costs and references."""
    return brief(lpgraph.methods(), ["name", "engines", "summary"])


def load(db: lpgraph.Database, /, **options: Any) -> None:
    note(f"note: loaded {db.load(**options)}")


def define(db: lpgraph.Database, /, **options: Any) -> None:
    note(f"note: defined {db.define(**options)}")


def snapshot(network: lpgraph.Network, /, **options: Any) -> pd.DataFrame:
    """The result has a row per link. A node without a key leaves an empty cell."""
    graph, definition = network.snapshot(**options), network.definition
    links = (sparse.triu(graph.adjacency) if definition.kind == "undirected" else graph.adjacency).tocoo()
    frame = pd.DataFrame({"source": graph.keys[links.row], "target": graph.keys[links.col]})
    if definition.weighted:
        frame["weight"] = links.data
    frame.attrs["two_sided"] = definition.kind == "two_sided"
    return frame


def score(network: lpgraph.Graph | lpgraph.Network, /, pairs: list[str], **options: Any) -> pd.DataFrame:
    """
    Parameters
    ----------
    pairs
        Keys, a source and then its target; or one file of pairs, or - for standard input.
    """
    if len(pairs) == 1:
        table = read_pairs(pairs[0], two_sided=True).astype(str)
        columns = [table["source"].tolist(), table["target"].tolist()]
    elif len(pairs) % 2:
        raise InputError(f"the key {pairs[-1]!r} has no partner; give keys in pairs, or one file")
    else:
        columns = [pairs[::2], pairs[1::2]]
    typed = (
        [key(word, kind) for word in words] for words, kind in zip(columns, network.key_types, strict=True)
    )
    return network.score(list(zip(*typed, strict=True)), **options)


def explain(network: Verbs, /, *, plot: str | None = None, **options: Any) -> pd.DataFrame:
    """
    Parameters
    ----------
    plot
        Draw the explanation too, in this PNG, SVG or PDF file.
    """
    evidence = network.explain(**options)
    if plot is not None:
        traits = {name: evidence.attrs[name] for name in ("method", "directed", "features")}
        plot_explanation(evidence, options["source"], options["target"], plot, **traits)
    return evidence


def evaluate(network: Evaluating, /, *, report: str | None = None, **options: Any) -> pd.DataFrame:
    """A terminal gets the main measures, and a pipe or a file all of them.

    Parameters
    ----------
    report
        Write a report with charts too, to this HTML file.
    """
    output_format(report, "csv")  # Only to refuse a missing folder before the work.
    evaluation = network.evaluate(**options)
    if report is not None:
        evaluation.report(report)
    shown = dict.fromkeys(["method", evaluation.metric, "recall_at_k", "auc", "precision", "seconds"])
    return brief(evaluation.table, list(shown))


def clear(network: lpgraph.Network, /, **options: Any) -> None:
    note(f"note: deleted {network.clear(**options):,} predictions")


def jobs(db: lpgraph.Database, /, *, check: bool = False) -> pd.DataFrame:
    """
    Parameters
    ----------
    check
        Exit with code 1, naming them, if any jobs have failed or are overdue.
    """
    table = db.jobs()
    unhealthy = table[~table["healthy"]]
    if check and len(unhealthy):
        causes = unhealthy["error"].fillna(unhealthy["state"])
        raise LpgraphError(
            "; ".join(f"job {job!r}: {why}" for job, why in zip(unhealthy["job"], causes, strict=True))
        )
    return table


def runs(db: lpgraph.Database, /, **options: Any) -> pd.DataFrame:
    """A pipe or a file also gets the other counts, and the seconds of each stage."""
    return brief(
        db.runs(**options),
        ["job", "state", "started_at", "created", "updated", "deleted", "seconds", "error"],
    )
