"""The verbs of a `Network` that serve applications in their own Cypher."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any

import pandas as pd

from lpgraph.api.bound import Bound
from lpgraph.core.errors import InputError
from lpgraph.scoring.spec import Spec
lazy from lpgraph.store import procedures
lazy from lpgraph.store.live.query import Query


class Serving(Bound):
    @abstractmethod
    def _stored_query(self, job: str | None = None) -> str: ...

    def cypher(
        self, method: str | None = None, *, stored: bool = False, job: str | None = None, **parameters: Any
    ) -> str:
        """Give the query text that suggests links for one node, for an application in any language.

        It needs no plugin, takes `$source` and `$top_k`, and returns `target, score, rank`. An unknown key
        gives no rows. The text holds the definition as it is now, so get it again if that changes.

        Parameters
        ----------
        method
            A name or a method string. By default, the network's default method.
        stored
            Read what a job has written, instead of scoring live data.
        job
            That job. By default the one named after the network.
        **parameters
            The method's parameters.
        """
        definition = self.definition
        if stored and (method is not None or parameters):
            raise InputError("a stored query reads whatever its job wrote; leave out the method")
        if stored:
            return self._stored_query(job)
        if job is not None:
            raise InputError("job names stored predictions; add stored, or leave it out")
        spec = Spec.of(
            Spec.default(definition.kind, definition.weighted) if method is None else method, **parameters
        )
        return Query.of(definition, spec, "text").text

    def install(self, methods: str | Iterable[str] | None = None) -> pd.DataFrame:
        """Store methods as procedures, `CALL custom.<network>.<method>(source, top_k, options)`.

        It needs APOC Extended on the server, and returns once the procedures answer. They follow the
        definition when it is replaced.

        Parameters
        ----------
        methods
            Names or method strings, whose parameters become the procedure's defaults. To choose the
            procedure's name, write it first, as in "mine=formula('sum(1 / sqrt(kz))')". By default, every
            method with a Cypher form that suits the network.

        Returns
        -------
        DataFrame
            `procedure, method`.
        """
        if self.name is None:
            raise InputError("procedures are named after a saved network; use define instead of select")
        installed = procedures.install(
            self._connection, self.name, [methods] if isinstance(methods, str) else methods
        )
        return pd.DataFrame({"procedure": list(installed), "method": list(map(str, installed.values()))})
