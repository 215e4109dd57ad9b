"""The checked options of one call. A stored job is their JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal

import numpy as np

from lpgraph.core.arrays import Array
from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key, as_key_array, as_keys, key_array
from lpgraph.core.topology import Kind
from lpgraph.scoring.parameters import Count, Parameter, Range
from lpgraph.scoring.spec import Horizon, Spec

EngineName = Literal["cypher", "worker"]
TIMEOUT = 30.0

_OPTIONS = {
    name: Parameter.of(name, hint)
    for name, hint in {
        "top_k": Count,
        "min_score": float | None,
        "max_intermediate_degree": Count | None,
        "timeout": Annotated[float, Range(above=0)],
        "engine": EngineName | None,
    }.items()
}


@dataclass(frozen=True, eq=False)
class Request:
    """Make one with `of`. `Verbs.predict` explains the options."""

    spec: Spec
    top_k: int = 10
    exclude: Array = field(default_factory=lambda: key_array([]))
    among: Array | None = None
    min_score: float | None = None
    fallback: Spec | None = None
    max_intermediate_degree: int | None = None
    timeout: float = TIMEOUT
    engine: EngineName | None = None

    @classmethod
    def of(
        cls,
        kind: Kind,
        weighted: bool,
        /,
        *,
        method: str | Spec | None = None,
        exclude: Key | Iterable[Key] | None = (),
        among: Key | Iterable[Key] | None = None,
        fallback: str | Spec | None = None,
        **options: Any,
    ) -> Request:
        """Check a call's options for a network of this kind. What is no option is the method's parameter."""
        checked = {name: _OPTIONS[name].check(options.pop(name)) for name in _OPTIONS.keys() & options.keys()}
        request = cls(
            Spec.of(Spec.default(kind, weighted) if method is None else method, **options),
            exclude=as_key_array(() if exclude is None else exclude),
            among=None if among is None else as_key_array(among),
            fallback=None if fallback is None else Spec.of(fallback),
            **checked,
        )
        for spec in request.specs:
            spec.require_kind(kind)
        if request.max_intermediate_degree is not None and request.spec.formula is None:
            raise InputError(
                f"max_intermediate_degree suits formulas over common neighbours, not {request.spec.name}"
            )
        return request

    @classmethod
    def option_names(cls) -> set[str]:
        return {"method" if each.name == "spec" else each.name for each in fields(cls)}

    def options(self) -> dict[str, Any]:
        """The options as JSON values, which `of` takes back."""
        saved = {each.name: getattr(self, each.name) for each in fields(self)}
        saved |= {"method": str(saved.pop("spec")), "fallback": self.fallback and str(self.fallback)}
        return {
            name: as_keys(value) if isinstance(value, np.ndarray) else value for name, value in saved.items()
        }

    @property
    def specs(self) -> tuple[Spec, ...]:
        return (self.spec,) if self.fallback is None else (self.spec, self.fallback)

    @property
    def columns(self) -> tuple[str, ...]:
        """The node properties to export."""
        return tuple(dict.fromkeys(column for spec in self.specs for column in spec.columns))

    @property
    def horizon(self) -> Horizon | None:
        """The part of the network to export for a few sources, or None for all of it."""
        return self.spec.horizon if self.fallback is None else None

    @property
    def approximate(self) -> str | None:
        """How the options make the scores inexact, in either engine."""
        limit = self.max_intermediate_degree
        return None if limit is None else f"common neighbours with more than {limit:,} links were skipped"

    def for_fallback(self) -> Request:
        """The request that fills short lists. Limits on the main method's scores do not apply to it."""
        assert self.fallback is not None
        return Request(self.fallback, self.top_k, self.exclude, self.among, timeout=self.timeout)
