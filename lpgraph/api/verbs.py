"""The verbs that a `Graph` and a `Network` share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpgraph.api import frames
from lpgraph.api.pairs import Pairs, pair_keys
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key, as_key, as_keys
from lpgraph.core.topology import Kind
from lpgraph.scoring.answers import Answer, Engine
from lpgraph.scoring.blocks import side_by_side
from lpgraph.scoring.cluster import Cluster, running_on
from lpgraph.scoring.lists import Lists
from lpgraph.scoring.parameters import Count, Parameter
from lpgraph.scoring.request import TIMEOUT, EngineName, Request
lazy from lpgraph.core.description import describe
lazy from lpgraph.scoring.worker import Worker

Nodes = Key | Iterable[Key]
Wanted = Sequence[Key] | np.ndarray[Any, Any]

_COUNT = Parameter.of("count", Count)


class Verbs(ABC):
    @property
    @abstractmethod
    def _shape(self) -> tuple[Kind, bool]:
        """The kind of network, and whether it is weighted."""

    @abstractmethod
    def _whole(self, columns: Sequence[str] = ()) -> Worker:
        """The in-memory engine on the whole network, with these node properties."""

    @abstractmethod
    def _worker(self, request: Request, sources: Wanted | None = None, targets: Wanted = ()) -> Worker:
        """The in-memory engine, on enough of the network to answer for these nodes, or for all."""

    @abstractmethod
    def _engine(self, request: Request, sources: Wanted | None, targets: Wanted = ()) -> Engine:
        """The engine that should answer for these nodes."""

    def _request(self, **options: Any) -> Request:
        return Request.of(*self._shape, **options)

    def predict(
        self,
        nodes: Nodes | None = None,
        *,
        method: str | None = None,
        top_k: int = 10,
        exclude: Nodes = (),
        among: Nodes | None = None,
        min_score: float | None = None,
        fallback: str | None = None,
        max_intermediate_degree: int | None = None,
        engine: EngineName | None = None,
        timeout: float = TIMEOUT,
        cluster: Cluster | None = None,
        dry_run: bool = False,
        **parameters: Any,
    ) -> pd.DataFrame:
        """Suggest the best new links for one node, several, or all.

        Parameters
        ----------
        nodes
            The keys of the sources. By default, all nodes.
        method
            A name, or a string such as "katz(beta=0.01)". By default resource_allocation;
            weighted_resource_allocation with weights; similar_node_voting if directed or two-sided.
        top_k
            The most suggestions for each source. Only candidates within the method's reach are listed.
        exclude
            Keys that are not suggested. Like every filter, it applies before the cut to top_k.
        among
            If given, only these keys are suggested.
        min_score
            The lowest score that is listed.
        fallback
            A method that fills short lists, such as popularity.
        max_intermediate_degree
            Skip common neighbours with more links than this. It is approximate, and tames hubs.
        engine
            Where to run. By default Cypher for a few sources, if the method has that form.
        timeout
            The seconds that a live query may take.
        cluster
            Score on dask: a private scheduler's address, such as tcp://host:8786, or in Python a Client.
        dry_run
            Give an estimate of the worker's seconds and memory on this machine instead.
        **parameters
            The method's parameters.

        Returns
        -------
        DataFrame
            `source, target, score, rank, method`. Ties go by key. `attrs["approximate"]` says how the
            scores depart from the exact ones, or is None.

        Examples
        --------
        >>> import lpgraph
        >>> lpgraph.read([("a", "z"), ("z", "b")]).predict("a")
          source target  score  rank               method
        0      a      b    0.5     1  resource_allocation
        """
        if cluster is not None and engine == "cypher":
            raise InputError("Cypher runs in Neo4j, not on a cluster; leave out engine or cluster")
        request = self._request(
            method=method,
            top_k=top_k,
            exclude=exclude,
            among=among,
            min_score=min_score,
            fallback=fallback,
            max_intermediate_degree=max_intermediate_degree,
            engine=engine if cluster is None else engine or "worker",
            timeout=timeout,
            **parameters,
        )
        sources = None if nodes is None else as_keys(nodes)
        if dry_run:
            worker = self._worker(request, sources)
            seconds, memory = worker.estimate(numbers := worker.sources(sources), request)
            estimate = {"sources": len(numbers), "seconds": seconds, "memory_gb": memory / 1e9}
            return pd.DataFrame([{"method": str(request.spec), **estimate}])
        with running_on(cluster):
            answer = self._engine(request, sources).predict(sources, request)
        return frames.noted(
            frames.ranking(answer.value, list(map(str, request.specs))), answer.approximate, self._shape[0]
        )

    def score(
        self,
        pairs: Pairs,
        *,
        method: str | None = None,
        max_intermediate_degree: int | None = None,
        engine: EngineName | None = None,
        timeout: float = TIMEOUT,
        **parameters: Any,
    ) -> pd.DataFrame:
        """Score given pairs, linked or not, in their order.

        Parameters
        ----------
        pairs
            A list of (source, target), an array of two columns, or a table with those columns.

        Returns
        -------
        DataFrame
            `source, target, score`.

        Examples
        --------
        >>> import lpgraph
        >>> lpgraph.read([("a", "z"), ("z", "b")]).score([("a", "b")], method="jaccard")
          source target  score
        0      a      b    1.0
        """
        options = {"max_intermediate_degree": max_intermediate_degree, "engine": engine, "timeout": timeout}
        request = self._scoring_request(method, parameters, **options)
        sources, targets = pair_keys(pairs, self._shape[0])
        answer = self._engine(request, sources, targets).score(sources, targets, request)
        sources, targets = side_by_side(len(sources), sources.copy, targets.copy)  # they may be the caller's
        return frames.noted(frames.scored(sources, targets, answer.value), answer.approximate, self._shape[0])

    def top_links(
        self,
        count: int = 100,
        *,
        method: str | None = None,
        exclude: Nodes = (),
        among: Nodes | None = None,
        min_score: float | None = None,
        max_intermediate_degree: int | None = None,
        **parameters: Any,
    ) -> pd.DataFrame:
        """Find the best new links of the whole network.

        An undirected pair is listed once, with the sum of both directions if the method is asymmetric.
        Neither of its ends is in `exclude`, and both are in `among`.

        Parameters
        ----------
        count
            How many links to list.

        Returns
        -------
        DataFrame
            `source, target, score, rank, method`.
        """
        options = {"exclude": exclude, "among": among, "min_score": min_score}
        request = self._scoring_request(
            method,
            parameters,
            top_k=_COUNT.check(count),
            max_intermediate_degree=max_intermediate_degree,
            **options,
        )
        return self._overall(self._worker(request).top_links(request), request)

    def weak_links(self, count: int = 100, *, method: str | None = None, **parameters: Any) -> pd.DataFrame:
        """Find the existing links that score lowest: the candidates for being spurious.

        Parameters
        ----------
        count
            How many links to list.

        Returns
        -------
        DataFrame
            `source, target, score, rank, method`, the weakest first.
        """
        request = self._scoring_request(method, parameters, top_k=_COUNT.check(count))
        return self._overall(self._worker(request).weak_links(request), request)

    def explain(
        self, source: Key, target: Key, *, method: str | None = None, **parameters: Any
    ) -> pd.DataFrame:
        """Show the shared neighbours, voters, paths or features behind a score.

        The contributions add up to the score, or to the log-odds of a learned method. A score that is no
        sum is shared pro rata. A last row without `via` holds any remainder, and the share of nodes that
        have no key or belong to another tenant.

        Parameters
        ----------
        source
            The key of the node that gets the suggestion.
        target
            The key of the suggested node.

        Returns
        -------
        DataFrame
            `via, contribution`, the largest first. A path is a tuple of its inner nodes.
        """
        request = self._scoring_request(method, parameters)
        source, target = as_key(source), as_key(target)
        sources, targets = pair_keys([(source, target)], self._shape[0])
        answer = self._worker(request, sources, targets).explain(source, target, request)
        via, contributions = pd.Series(answer.value.via, dtype=object), np.array(answer.value.contributions)
        frame = pd.DataFrame({"via": via, "contribution": contributions})
        frames.noted(frame, answer.approximate, self._shape[0]).attrs |= {
            "method": str(request.spec),
            "directed": self._shape[0] != "undirected",
            "features": answer.value.by_feature,
        }
        return frame

    def describe(self) -> pd.Series:
        """Count nodes, links, degrees, components, clustering and reciprocity.

        Degrees, components and clustering are those of the undirected view. The mean clustering is over
        nodes with two neighbours or more.
        """
        return pd.Series(describe(self._whole().graph), dtype=object)

    def _scoring_request(self, method: str | None, parameters: dict[str, Any], **options: Any) -> Request:
        """A request for a verb with only some of the options. No other may slip in as a parameter."""
        for name in parameters.keys() & Request.option_names():
            raise InputError(f"{name} is an option of predict, and means nothing here; leave it out")
        return self._request(method=method, **options, **parameters)

    def _overall(self, answer: Answer[Lists], request: Request) -> pd.DataFrame:
        frame = frames.ranking(answer.value, [str(request.spec)], np.arange(1, len(answer.value.scores) + 1))
        return frames.noted(frame, answer.approximate, self._shape[0])
