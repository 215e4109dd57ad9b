"""The list of methods."""

import pandas as pd

from lpgraph.scoring.method import all_methods
from lpgraph.scoring.parameters import REQUIRED
from lpgraph.scoring.spec import show


def methods() -> pd.DataFrame:
    """List the methods, with their family, engines, parameters, cost, reference and summary."""
    rows = [
        {
            "name": name,
            "family": method.family,
            "engines": ", ".join(method.engines),
            "parameters": ", ".join(
                each.name if each.default is REQUIRED else f"{each.name}={show(each.default)}"
                for each in method.parameters.values()
            ),
            "cost": method.cost,
            "reference": method.reference,
            "summary": method.summary,
        }
        for name, method in all_methods().items()
    ]
    return pd.DataFrame(rows).sort_values("family", kind="stable", ignore_index=True)
