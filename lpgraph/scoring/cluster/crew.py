"""The workers of a cluster as they come and go, and what each has been sent.

Each worker gets a copy of its own, and its blocks are pinned to it. If dask placed them, it would keep
blocks away from a worker that lacks the graph, and drop and fetch again a copy that is idle for a moment.
"""

import logging
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from lpgraph.core.arrays import Array
from lpgraph.scoring.cluster.parcel import ClusterError, Parcel, Place, settle, unpack

ROLL_SECONDS = 1.0
# How long the scheduler may be silent, or without a worker.
PATIENCE_SECONDS = 30.0

log = logging.getLogger("lpgraph")


@dataclass(eq=False)
class Member:
    """A worker, and the futures of what it holds. dask frees those even if the caller is killed."""

    address: str
    threads: int
    arrays: dict[Place, Any] = field(default_factory=dict)
    function: Any = None

    def keep_only(self, places: set[Place]) -> None:
        if self.function is not None:
            self.function.release()
        self.function = None
        for place in self.arrays.keys() - places:
            self.arrays.pop(place).release()


class Crew:
    def __init__(self, client: Any) -> None:
        self.client, self.name = client, f"the cluster at {client.scheduler.address}"
        self.members: dict[str, Member] = {}
        self.parcel: Parcel | None = None
        self._called_at = -ROLL_SECONDS
        try:
            found = client.run_on_scheduler(version, "lpgraph")
        except PackageNotFoundError as error:
            found = error
        self._require_version("the scheduler", found)
        self._call_roll()

    def load(self, parcel: Parcel) -> None:
        """Make this the one work at hand. Arrays that it shares with the last, such as the graph, stay."""
        for member in self.members.values():
            member.keep_only(set(parcel.places))
        self.parcel = parcel

    def ready(self) -> list[Member]:
        """The workers that hold the parcel, at least one. Newcomers are sent it first."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            if self.client.status != "running" or time.monotonic() > self._called_at + ROLL_SECONDS:
                self._call_roll()
            for member in [member for member in self.members.values() if member.function is None]:
                try:
                    self._equip(member)
                except OSError, CancelledError:
                    self.drop(member)
            if self.members:
                return list(self.members.values())
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"{self.name} has had no worker at work for {PATIENCE_SECONDS:g} s; "
                    "start one with room for the whole graph, or leave out cluster"
                )
            time.sleep(ROLL_SECONDS / 10)

    def has(self, member: Member) -> bool:
        return self.members.get(member.address) is member

    def drop(self, member: Member) -> None:
        """If the worker is still there or comes back, it is a newcomer."""
        if self.has(member):
            log.warning(f"the cluster's worker {member.address} is lost, and its blocks will be run again")
            self.members.pop(member.address).keep_only(set())

    def dismiss(self) -> None:
        while self.members:
            self.members.popitem()[1].keep_only(set())

    def submit(self, member: Member, *call: Any, priority: int = 0) -> Any:
        return self.client.submit(*call, workers=[member.address], pure=False, priority=priority)

    def _call_roll(self) -> None:
        """A worker that dask has paused for want of memory counts as gone, since it may never resume."""
        try:
            if self.client.status != "running":
                raise ConnectionError
            ask = self.client.scheduler.identity  # `scheduler_info` would hide a failure
            workers = self.client.sync(ask, n_workers=-1, callback_timeout=PATIENCE_SECONDS)["workers"]
        except OSError as error:
            raise ClusterError(f"{self.name} no longer answers; check its scheduler") from error
        running = {at: each["nthreads"] for at, each in workers.items() if each["status"] == "running"}
        for address in self.members.keys() - running.keys():
            self.drop(self.members[address])
        if new := sorted(running.keys() - self.members.keys()):
            for address, found in self.client.run(version, "lpgraph", workers=new, on_error="return").items():
                if not isinstance(found, OSError):
                    self._require_version(f"the worker {address}", found)
                    self.members[address] = Member(address, running[address])
        self._called_at = time.monotonic()

    def _require_version(self, who: str, found: object) -> None:
        if found != (ours := version("lpgraph")):
            theirs = f"lpgraph {found}" if isinstance(found, str) else "no lpgraph"
            raise ClusterError(f"{who} of {self.name} has {theirs}; install {ours} there, as it is here")

    def _equip(self, member: Member) -> None:
        assert self.parcel is not None
        pickled, places, arrays = self.parcel
        for place in arrays.keys() - member.arrays.keys():
            member.arrays[place] = self.submit(member, settle, self._send(member, arrays[place]))
        held = [member.arrays[place] for place in places]
        member.function = self.submit(member, unpack, self._send(member, pickled), *held)

    def _send(self, member: Member, array: Array) -> Any:
        """The time-out is for finding the worker, not for the transfer."""
        return self.client.scatter(array, workers=[member.address], hash=False, timeout=ROLL_SECONDS)
