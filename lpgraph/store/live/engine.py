"""The engine that answers a request inside Neo4j, in one round trip."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from lpgraph.core.arrays import Array, Floats, comparable
from lpgraph.core.errors import InputError, ServerError, TooLargeError
from lpgraph.core.keys import Key, key_array, unknown_key
from lpgraph.scoring.answers import Answer
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.request import Request
from lpgraph.store.connection import Connection, Record
from lpgraph.store.definition import Definition
from lpgraph.store.failures import TimedOutError, TransactionMemoryError
from lpgraph.store.live.query import Query, Route, refusal_in
from lpgraph.store.queries import render
from lpgraph.store.verify import key_types

LONGEST_LIST = 2**31


class Live:
    def __init__(self, connection: Connection, definition: Definition) -> None:
        self._connection, self._definition = connection, definition

    def predict(self, nodes: Sequence[Key] | None, request: Request) -> Answer[Lists]:
        if nodes is None:
            ((nodes,),) = self._connection.read(render("traversals/sources", network=self._definition))
        assert nodes is not None
        answer = self._lists(nodes, request)
        if request.fallback is None or not len(short := answer.value.short(request.top_k)):
            return answer
        fallback = self._lists(short.tolist(), request.for_fallback())
        return Answer(answer.value.filled(fallback.value, request.top_k), answer.approximate)

    def score(self, sources: Array, targets: Array, request: Request) -> Answer[Floats]:
        pairs = list(zip(sources.tolist(), targets.tolist(), strict=True))
        asked: dict[Key, dict[Key, None]] = {}
        for source, target in pairs:
            asked.setdefault(source, {})[target] = None
        rows = self._run("pairs", request, {}, pairs=[[source, list(ends)] for source, ends in asked.items()])
        _require(asked, {row["source"] for row in rows})
        _require(targets.tolist(), {key for row in rows for key in row["found"]})
        scores = {row["source"]: dict(zip(row["targets"], row["scores"], strict=True)) for row in rows}
        values = np.array([scores[source].get(target, 0.0) for source, target in pairs], dtype=float)
        return Answer(values, _approximate(request, rows))

    def _lists(self, nodes: Sequence[Key], request: Request) -> Answer[Lists]:
        options = {
            "exclude": request.exclude.tolist() or None,
            "among": None if request.among is None else request.among.tolist(),
            "min_score": None if request.min_score is None else comparable(request.min_score),
        }
        rows = self._run("lists", request, options, sources=nodes, top_k=min(request.top_k, LONGEST_LIST))
        found = {source: (targets, scores) for source, targets, scores, _ in rows}
        _require(nodes, found)
        targets = [target for source in nodes for target in found[source][0]]
        lists = Lists(
            self._keys(nodes, side=0),
            np.array([len(found[source][0]) for source in nodes], dtype=np.int64),
            self._keys(targets, side=1, like=() if self._definition.target_label else nodes),
            np.array([score for source in nodes for score in found[source][1]], dtype=float),
        )
        return Answer(lists, _approximate(request, rows))

    def _keys(self, keys: Sequence[Key], side: int, like: Sequence[Key] = ()) -> Array:
        """The keys as an array, which has the type of its side also when it is empty."""
        if keys:
            return key_array(keys)
        kind = type(like[0]) if like else key_types(self._connection, self._definition)[side]
        return np.empty(0, np.int64 if kind is int else object)

    def _run(self, route: Route, request: Request, options: dict[str, Any], **values: Any) -> list[Record]:
        options = {**options, "max_intermediate_degree": request.max_intermediate_degree}
        given = {name: value for name, value in options.items() if value is not None}
        query = Query.of(self._definition, request.spec, route, *given)
        try:
            return self._connection.read(query.text, query.parameters | given | values, request.timeout)
        except TimedOutError as error:
            cause = f"took over {request.timeout:g} s; raise timeout,"
            raise TimedOutError(_too_large(request, cause)) from error
        except TransactionMemoryError as error:
            raise TooLargeError(
                _too_large(request, "outgrew Neo4j's memory; ask for fewer nodes,")
            ) from error
        except ServerError as error:
            if refusal := refusal_in(error):
                raise InputError(refusal) from None
            raise


def _require(keys: Iterable[Key], found: Collection[Key]) -> None:
    for key in keys:
        if key not in found:
            raise unknown_key(key)


def _approximate(request: Request, rows: list[Record]) -> str | None:
    return request.approximate or next((row["note"] for row in rows if row["note"]), None)


def _too_large(request: Request, cause: str) -> str:
    hubs = " skip hubs with max_intermediate_degree," if request.spec.formula else ""
    if "max_followers" in request.spec.values:
        hubs = " lower max_followers, read stored predictions,"
    return f"the live query for {request.spec.name} {cause}{hubs} or use engine='worker'"
