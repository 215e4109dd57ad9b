"""Findings about a network's data, each with its way out. It works even where an export fails."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import pandas as pd

from lpgraph.store.connection import Connection
from lpgraph.store.definition import Definition
from lpgraph.store.load_staging import RETIRED, STAGED, count_nodes
from lpgraph.store.queries import render
from lpgraph.store.verify import index_hints, name_faults

HUB_DEGREE = 1000


class Finding(NamedTuple):
    finding: str
    severity: str
    """An "error" stops some verbs, a "warning" costs speed or suggestions, and a "note" is handled."""
    cases: int
    example: str
    advice: str


def check(connection: Connection, definition: Definition) -> pd.DataFrame:
    """The findings, gravest first. A clean network has none."""
    findings = sorted(
        (finding for finding in _findings(connection, definition) if finding.cases),
        key=lambda finding: ("error", "warning", "note").index(finding.severity),
    )
    table = pd.DataFrame(findings, columns=Finding._fields).rename(columns={"cases": "count"})
    return table.astype(str).astype({"count": "int64"})


def _findings(connection: Connection, definition: Definition) -> Iterator[Finding]:
    def counted(query: str, **context: Hashable) -> tuple[int, str]:
        text = render(f"store/check/{query}", network=definition, **context)
        ((count, example),) = connection.read(text, {"degree": HUB_DEGREE})
        return count, " to ".join(repr(key) for key in example or () if key is not None)

    for fault in name_faults(connection, definition):
        yield Finding("unknown name", "error", 1, "", str(fault))
    for hint in index_hints(connection, definition):
        yield Finding("no index", "warning", 1, "", hint)
    ((no_link, no_candidate),) = connection.read(render("store/check/empty", network=definition))
    yield Finding(
        "no links", "warning", int(no_link), "", "nothing is linked; check where, link_where and as_of"
    )
    yield Finding(
        "no candidates", "warning", int(no_candidate), "", "nothing can be suggested; check the filters"
    )

    for side, (label, key) in enumerate(zip(definition.labels, definition.keys, strict=True)):
        advice = f"several {label!r} nodes hold one {key!r}; merge them, or choose a unique key"
        yield Finding("repeated keys", "error", *counted("repeated_keys", side=side), advice)
        advice = f"make {key!r} of {label!r} all integers or all strings"
        yield Finding("odd keys", "error", *counted("odd_keys", side=side), advice)
        advice = f"these {label!r} nodes are evidence, but never a source or target; give them {key!r}"
        yield Finding("missing keys", "warning", *counted("lacking", side=side, name=key), advice)
        if definition.within:
            advice = f"these {label!r} nodes match no other; give them {definition.within!r}"
            yield Finding(
                "missing within", "warning", *counted("lacking", side=side, name=definition.within), advice
            )
        advice = (
            f"{label!r} nodes with over {HUB_DEGREE:,} neighbours slow the live queries of those neighbours; "
            "set max_intermediate_degree, or read stored predictions"
        )
        yield Finding("hubs", "warning", *counted("hubs", side=side), advice)

    if definition.weight:
        advice = f"weighted methods need a finite, positive {definition.weight!r}; correct it on these links"
        yield Finding("bad weights", "error", *counted("links", fault="weight"), advice)
    if definition.time:
        advice = f"half_life and splits by time need a date, a datetime or a number in {definition.time!r}"
        severity = "error" if definition.half_life else "warning"
        yield Finding("missing times", severity, *counted("links", fault="time"), advice)
    if not definition.through:
        advice = "each pair counts as one link, and weights that point the same way add up; nothing to do"
        yield Finding("parallel links", "note", *counted("links", fault="parallel"), advice)
        yield Finding("loops", "note", *counted("loops"), "they are ignored; nothing to do")

    staged = sum(count_nodes(connection, label) for label in (*STAGED, RETIRED))
    advice = "a load is running or was killed; these nodes are in no network, and the next load removes them"
    yield Finding("unfinished load", "note", staged, "", advice)
