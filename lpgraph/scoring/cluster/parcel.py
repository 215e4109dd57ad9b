"""What travels between the caller and the cluster's workers, and the functions that run there."""

import copyreg
import operator
import pickle
import time
import types
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lpgraph.core.arrays import Array
from lpgraph.core.errors import LpgraphError, import_extra

# An array of this many bytes travels by itself, so that it is sent once however many objects use it.
LARGE_ARRAY = 2**19

Place = tuple[int, int]
"""The address and length of an array's memory. It names the content for as long as the array is kept."""

# A function travels with its globals, and cloudpickle refuses a lazy import that nothing has used yet.
copyreg.pickle(types.LazyImportType, lambda name: (operator.getitem, ([name.resolve()], 0)))


class ClusterError(LpgraphError):
    """The cluster cannot do the work, whatever the method."""


class Parcel(NamedTuple):
    """A pickled function. A scorer's arrays are mostly views of the graph's, and share their places."""

    pickled: Array
    places: list[Place]
    arrays: dict[Place, Array]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Parcel:
        places, arrays = [], {}

        def stays_inside(buffer: pickle.PickleBuffer) -> bool:
            array = np.frombuffer(buffer.raw(), np.uint8)
            if array.size < LARGE_ARRAY:
                return True
            places.append(place := (array.ctypes.data, array.size))
            arrays[place] = array
            return False

        try:
            pickled = import_extra("cloudpickle", "cluster").dumps(function, 5, stays_inside)
        except (pickle.PicklingError, TypeError) as error:
            raise ClusterError(f"the scorer cannot be sent ({error}); make it picklable") from error
        return cls(np.frombuffer(pickled, np.uint8), places, arrays)


def settle(array: Array) -> Array:
    """dask leaves an array anywhere in a message, and kernels need it aligned and writable."""
    return array.copy()


def unpack(pickled: Array, *arrays: Array) -> Any:
    try:
        return pickle.loads(pickled.data, buffers=[array.data for array in arrays])
    except ImportError as error:
        raise ClusterError(
            f"a worker of the cluster cannot load the method ({error}); "
            "install the same extras and methods on every worker"
        ) from error


def run_blocks(function: Callable[..., Any], blocks: bytes) -> tuple[bytes, float]:
    """The results, and their seconds. Plain pickles give arrays that are aligned and writable."""
    started = time.perf_counter()
    results = [function(*block) for block in pickle.loads(blocks)]
    return pickle.dumps(results, 5), time.perf_counter() - started
