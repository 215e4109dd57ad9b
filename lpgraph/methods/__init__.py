"""The declarations of lpgraph's own methods, a file per family. Importing this package declares them all."""

import importlib
import pkgutil
import sys
import types

from lpgraph.scoring.reference import methods


class _CallablePackage(types.ModuleType):
    """`lpgraph.methods` is both this package and the public function that lists the methods."""

    __call__ = staticmethod(methods)


sys.modules[__name__].__class__ = _CallablePackage

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")
