"""A network that lives in Neo4j."""

from collections.abc import Sequence

import pandas as pd

from lpgraph.api.evaluating import Evaluating
from lpgraph.api.graph import Graph
from lpgraph.api.serving import Serving
from lpgraph.api.verbs import Nodes, Wanted
from lpgraph.api.writing import Writing
from lpgraph.core.errors import InputError
from lpgraph.core.keys import as_keys
from lpgraph.core.topology import Kind
from lpgraph.scoring.answers import Engine
from lpgraph.scoring.parameters import Count, Parameter
from lpgraph.scoring.request import Request
from lpgraph.store.verify import key_types
lazy from lpgraph.scoring.worker import Worker
lazy from lpgraph.store.check import check
lazy from lpgraph.store.export import export, for_request
lazy from lpgraph.store.live import Live

# Up to these numbers a query per node beats an export.
LIVE_SOURCES = 50
LIVE_PAIRS = 500

_HOPS = Parameter.of("hops", Count)


class Network(Evaluating, Writing, Serving):
    """A network in Neo4j, from a `Database`. It always answers from the data as it is now."""

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._definition.to_dict().items())
        return f"<Network {self.name or '(unsaved)'}: {fields}>"

    @property
    def key_types(self) -> tuple[type, type]:
        """int or str: the type of the sources' keys, and that of the targets'."""
        return key_types(self._connection, self.definition)

    def snapshot(self, around: Nodes | None = None, hops: int | None = None) -> Graph:
        """Export the network to memory, to ask it many questions.

        Parameters
        ----------
        around
            Export only the neighbourhood of these keys. Degrees, and the counts of nodes and links, stay
            those of the whole network.
        hops
            How many steps that neighbourhood reaches. By default 2.
        """
        if around is None and hops is not None:
            raise InputError("hops needs around, the keys from which to count them")
        if around is None:
            return Graph(*export(self._connection, self.definition))
        reach = _HOPS.check(2 if hops is None else hops)
        return Graph(
            *export(self._connection, self.definition, around=as_keys(around), hops=reach, totals=True)
        )

    def check(self) -> pd.DataFrame:
        """Look for a missing index, missing or repeated keys, parallel links, loops, hubs and bad weights."""
        return check(self._connection, self.definition)

    @property
    def _shape(self) -> tuple[Kind, bool]:
        definition = self.definition
        return definition.kind, definition.weighted

    def _whole(self, columns: Sequence[str] = ()) -> Worker:
        return Worker(*export(self._connection, self.definition, columns=columns))

    def _worker(self, request: Request, sources: Wanted | None = None, targets: Wanted = ()) -> Worker:
        graph, nodes = for_request(self._connection, self.definition, request, sources, targets)
        return Worker(graph, nodes.keys)

    def _engine(self, request: Request, sources: Wanted | None, targets: Wanted = ()) -> Engine:
        worker_only = [spec for spec in request.specs if spec.cypher is None]
        if request.engine == "cypher" and worker_only:
            raise InputError(f"{worker_only[0]} has no Cypher form; leave out engine, and the worker runs it")
        few = sources is not None and len(sources) <= (LIVE_PAIRS if len(targets) else LIVE_SOURCES)
        if request.engine == "cypher" or (request.engine is None and few and not worker_only):
            return Live(self._connection, self.definition)
        return self._worker(request, sources, targets)
