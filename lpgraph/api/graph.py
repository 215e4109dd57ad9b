"""A network in memory."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

lazy from scipy.sparse import csr_array

from lpgraph.api.evaluating import Evaluating
from lpgraph.api.verbs import Wanted
from lpgraph.core import quantities
from lpgraph.core.arrays import Array
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Keys
from lpgraph.core.links import Decay
from lpgraph.core.times import Duration, Moment, duration_seconds, moment_seconds
from lpgraph.core.topology import Kind, Topology
from lpgraph.scoring.request import Request
lazy from lpgraph.files.objects import to_networkx
lazy from lpgraph.files.read import read_dataset
lazy from lpgraph.scoring.worker import Worker


class Graph(Evaluating):
    """A network in memory, from `lpgraph.read` or `Network.snapshot`.

    It never changes, and it keeps what it has computed or fitted.
    """

    def __init__(self, topology: Topology, keys: Keys) -> None:
        self._in_memory = Worker(topology, keys)

    def __repr__(self) -> str:
        graph = self._in_memory.graph
        return f"<Graph: {graph.kind.replace('_', '-')}, {graph.size:,} nodes, {graph.link_count:,} links>"

    def __reduce__(self) -> tuple[type, tuple[Topology, Keys]]:
        return Graph, (replace(self._in_memory.graph), self._in_memory.keys)

    @property
    def adjacency(self) -> csr_array:
        """A copy of the square matrix of links, or of their weights, in the order of `keys`."""
        return quantities.adjacency(self._in_memory.graph, True, True).copy()

    @property
    def keys(self) -> Array:
        """The key of each row of `adjacency`, in order, or None. A second side follows the first."""
        return self._in_memory.keys.by_node(self._in_memory.graph.size)

    @property
    def key_types(self) -> tuple[type, type]:
        """int or str: the type of the sources' keys, and that of the targets'."""
        return self._in_memory.keys.sources.type, self._in_memory.keys.targets.type

    def to_networkx(self) -> Any:
        """The same network as a networkx graph."""
        return to_networkx(self._in_memory.graph, self._in_memory.keys)

    @property
    def _shape(self) -> tuple[Kind, bool]:
        return self._in_memory.graph.kind, self._in_memory.graph.weighted

    def _whole(self, columns: Sequence[str] = ()) -> Worker:
        return self._in_memory

    def _worker(self, request: Request, sources: Wanted | None = None, targets: Wanted = ()) -> Worker:
        return self._in_memory

    def _engine(self, request: Request, sources: Wanted | None, targets: Wanted = ()) -> Worker:
        if request.engine == "cypher":
            raise InputError(
                "a Graph is in memory, where there is no Cypher; leave out engine, or use a Network"
            )
        return self._in_memory


def read(
    data: Any, *, half_life: Duration | None = None, as_of: Moment | None = None, **options: Any
) -> Graph:
    """Read a network into memory. No database is needed.

    Parameters
    ----------
    data
        A file, a DataFrame, a list of pairs, a networkx graph or a scipy matrix.
    half_life
        The age at which a link weighs half, such as "30d". It needs times.
    as_of
        The moment from which ages count; later links are left out. By default, now.
    **options
        How to read the data, such as `directed`, `source` and `target`: see `files.options.ReadOptions`.

    Examples
    --------
    >>> read([(1, 2), (2, 3)], directed=True)
    <Graph: directed, 3 nodes, 2 links>
    """
    dataset = read_dataset(data, **options)
    if half_life is None and as_of is None:
        return Graph(*dataset.topology())
    if "time" not in dataset.links:
        raise InputError("half_life and as_of need times, and the data has none; name their column with time")
    until = time.time() if as_of is None else moment_seconds(as_of, "as_of")
    decay = None if half_life is None else Decay(duration_seconds(half_life, "half_life"), until)
    return Graph(*dataset.topology(until, decay))
