"""The verbs that measure and tune methods, on a `Graph` and a `Network` alike."""

import logging
import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from lpgraph.api.pairs import Pairs, pair_keys
from lpgraph.api.verbs import Verbs
from lpgraph.core.arrays import Ints
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Keys
from lpgraph.core.times import Moment
from lpgraph.core.topology import Topology
from lpgraph.scoring.cluster import Cluster, running_on
from lpgraph.scoring.metrics import Metric
from lpgraph.scoring.parameters import Count, Parameter
from lpgraph.scoring.spec import Spec
lazy from lpgraph.evaluation import evaluate, tune
lazy from lpgraph.evaluation.protocol import Protocol
lazy from lpgraph.evaluation.result import Evaluation
lazy from lpgraph.files.read import read_pairs

type PairSource = Pairs | str | os.PathLike[str]

_NEGATIVES = Parameter.of("negatives", Count)

log = logging.getLogger("lpgraph")


class Evaluating(Verbs):
    def evaluate(
        self,
        methods: str | Iterable[str] | None = None,
        *,
        split: Moment | None = None,
        test: PairSource | None = None,
        negatives: PairSource | int | None = None,
        tune: bool = False,
        folds: int = 5,
        top_k: int = 10,
        metric: Metric | None = None,
        sample: int | None = None,
        seed: int = 0,
        cluster: Cluster | None = None,
    ) -> Evaluation:
        """Hide some links, and measure how well each method finds them.

        Candidates are what `predict` could suggest. popularity and chance are always shown as baselines.

        Parameters
        ----------
        methods
            Names or method strings. By default, a set that suits the kind and size of the network.
        split
            folds, holdout (a random 10%), time, or a date after which links are hidden. By default time if
            the links have times, and otherwise folds.
        test
            Pairs to hide in place of a split, or a file of them. They need not be in the network.
        negatives
            Rank the hidden links against these pairs, a file of them, or this many random ones in each
            fold, instead of all pairs. It changes auc, precision and average_precision only.
        tune
            Tune each method in each fold, on splits of that fold's training links.
        folds
            The number of random folds, or of cuts in time.
        top_k
            The length of each source's list.
        metric
            The column by which methods are ranked and tuned. By default they are ranked by map_at_k and
            tuned for ap_over_k.
        sample
            Rank from this many random sources. By default all, unless that is too much work for a method.
        seed
            The seed of splits and samples.
        cluster
            Rank on dask: a private scheduler's address, such as tcp://host:8786, or in Python a Client.

        Returns
        -------
        Evaluation
            With `.table`, `.folds`, `.best` and `.report(path)`.

        Examples
        --------
        >>> import lpgraph, networkx
        >>> lpgraph.read(networkx.les_miserables_graph()).evaluate(["jaccard", "adamic_adar"]).best
        'adamic_adar'
        """
        named = [methods] if isinstance(methods, str | Spec) or not isinstance(methods, Iterable) else methods
        specs = None if methods is None else [self._request(method=method).spec for method in named]
        if specs == []:
            raise InputError("methods is empty; name at least one, or leave it out for the default set")
        protocol = Protocol(split, folds, top_k, seed, sample, metric)
        with running_on(cluster):
            graph, protocol = self._to_test(specs or [], protocol, test, negatives)
            name = getattr(self, "name", None)
            result = evaluate.evaluate(graph, specs, protocol, tuning=tune, network=name)
        for note in result.notes:
            log.info(note)
        return result

    def tune(
        self,
        method: str | None = None,
        *,
        split: Moment | None = None,
        test: PairSource | None = None,
        negatives: PairSource | int | None = None,
        folds: int = 5,
        top_k: int = 10,
        metric: Metric | None = None,
        sample: int | None = None,
        seed: int = 0,
        **parameters: Any,
    ) -> str:
        """Find the parameters with which a method finds hidden links best.

        It tries the values that the method declares. Parameters that you set stay as they are.

        Parameters
        ----------
        method
            A name or a method string. By default, the one that predict uses.
        split
            folds, holdout, time or a date, as in evaluate.
        test
            Pairs to hide in place of a split, or a file of them.
        negatives
            Pairs, a file of them, or a number of random ones to rank against, as in evaluate.
        folds
            The number of random folds, or of cuts in time.
        top_k
            The length of each source's list.
        metric
            A column of evaluate's table to maximise. By default ap_over_k.
        sample
            Rank from this many random sources. By default all, unless that is too much work.
        seed
            The seed of splits and samples.

        Returns
        -------
        str
            A method string, which every verb takes.

        Examples
        --------
        >>> import lpgraph, networkx
        >>> lpgraph.read(networkx.les_miserables_graph()).tune("weighted_resource_allocation")
        'weighted_resource_allocation(exponent=0.5)'
        """
        spec = self._scoring_request(method, parameters).spec
        protocol = Protocol(split, folds, top_k, seed, sample, metric)
        choices = tune.choices(spec, parameters)
        if len(choices) == 1:
            log.warning(f"{spec} has no parameter left to tune")
            return str(spec)
        graph, protocol = self._to_test([spec], protocol, test, negatives)
        found = tune.tune(choices, graph, protocol.trials(graph), protocol)
        if found.sampled:
            log.warning(f"{spec} was tuned on a sample of the sources")
        return str(found.spec)

    def _to_test(
        self,
        specs: list[Spec],
        protocol: Protocol,
        test: PairSource | None,
        negatives: PairSource | int | None,
    ) -> tuple[Topology, Protocol]:
        """The whole network, and the protocol with the user's pairs as node numbers."""
        if test is not None and protocol.split is not None:
            raise InputError("test is a split of its own; give test or split, not both")
        worker = self._whole(tuple(dict.fromkeys(column for spec in specs for column in spec.columns)))
        if test is not None:
            protocol = replace(protocol, test=self._numbered(test, "test", worker.keys))
        if isinstance(negatives, int | float | np.number):
            protocol = replace(protocol, negatives=_NEGATIVES.check(negatives))
        elif negatives is not None:
            protocol = replace(protocol, negatives=self._numbered(negatives, "negatives", worker.keys))
        return worker.graph, protocol

    def _numbered(self, pairs: PairSource, name: str, keys: Keys) -> tuple[Ints, Ints]:
        """A benchmark's test file may name nodes that its training file lacks."""
        if isinstance(pairs, str | os.PathLike):
            pairs = read_pairs(pairs, keys)
        source_keys, target_keys = pair_keys(pairs, self._shape[0])
        sources, targets = keys.sources.find(source_keys), keys.targets.find(target_keys)
        known = (sources >= 0) & (targets >= 0)
        if not known.any():
            raise InputError(f"{name} holds no pair of the network's nodes; check the keys and their type")
        if not known.all():
            log.warning(
                f"{(~known).sum():,} of {len(known):,} pairs in {name} were left out, since an end is not in "
                "the network; to count them, add those nodes to it"
            )
        return sources[known], targets[known]
