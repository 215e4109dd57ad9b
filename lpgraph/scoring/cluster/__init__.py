"""Runs blocks on dask.distributed, which is imported only when a cluster is given."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Protocol

from lpgraph.core.errors import InputError, import_extra
from lpgraph.scoring import blocks
from lpgraph.scoring.cluster.parcel import ClusterError
lazy from lpgraph.scoring.cluster.batches import on_crew
lazy from lpgraph.scoring.cluster.crew import Crew

CONNECT_SECONDS = 5.0


class Client(Protocol):
    """A `distributed.Client`."""

    def scheduler_info(self) -> Any: ...


type Cluster = str | Client


@contextmanager
def running_on(cluster: Cluster | None) -> Iterator[None]:
    """Send this thread's portable blocks to a cluster, if there is one. A caller's client is left open."""
    if cluster is None:
        yield
        return
    distributed = import_extra("distributed", "cluster")
    with ExitStack() as cleanup:
        if isinstance(cluster, str) and cluster.strip():
            client = _connect(distributed, cluster)
            cleanup.callback(client.close)
        elif isinstance(cluster, distributed.Client) and cluster.status == "running":
            client = cluster
        else:
            raise InputError(
                "cluster must be a scheduler's address, such as tcp://host:8786, or an open dask Client, "
                f"not {cluster!r:.80}"
            )
        crew = Crew(client)
        cleanup.callback(crew.dismiss)
        cleanup.callback(blocks.cluster.reset, blocks.cluster.set(partial(on_crew, crew)))
        yield


def _connect(distributed: Any, address: str) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ClusterError(
            f"no dask scheduler answers at {address!r}; start it, correct the address, or leave out cluster"
        ) from error
    except (ValueError, TypeError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"cluster {address!r} is no address like tcp://host:8786: {cause}") from error
