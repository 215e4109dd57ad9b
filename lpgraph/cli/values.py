"""From the words of a command line to the values that verbs take."""

import json
import re
from typing import Any

from lpgraph.core.errors import InputError
from lpgraph.core.keys import Key
from lpgraph.scoring.method import all_methods

# The options that hold keys, and their side: 0 for sources and 1 for targets.
KEY_SIDES = {"nodes": 0, "around": 0, "source": 0, "target": 1, "exclude": 1, "among": 1}
FILTERS = ("where", "link_where", "candidate_where")


def _method_names(incomplete: str) -> list[str]:
    return [name for name in all_methods() if name.startswith(incomplete)]


# How an option differs from the verb's parameter, wherever it appears.
SHELL_FORMS: dict[str, dict[str, Any]] = {
    "method": {"short": "-m", "complete": _method_names},
    "methods": {"complete": _method_names},
    "fallback": {"complete": _method_names},
    "top_k": {"short": "-k"},
    "output": {"short": "-o", "metavar": "FILE"},
    "around": {"positional": False, "metavar": "KEY"},
    "job": {"positional": False, "metavar": "NAME"},
    "cluster": {"metavar": "ADDRESS"},
    "hops": {"positional": False},
    "exclude": {"metavar": "KEY"},
    "among": {"metavar": "KEY"},
    "data": {"help": "The file, or - for standard input."},
    "test": {"type": str, "metavar": "FILE", "help": "A file of pairs to hide in place of a split."},
    "negatives": {"type": str, "metavar": "FILE|COUNT"},
    "where": {
        "metavar": "PROPERTY=VALUE",
        "help": "A value that a node's property may have. It is JSON or else text, and null means absent.",
    },
    "link_where": {"metavar": "PROPERTY=VALUE"},
    "candidate_where": {"metavar": "PROPERTY=VALUE"},
}


def python_values(given: dict[str, Any], subject: Any) -> dict[str, Any]:
    """Filters become dicts, and keys take the type of the keys of `subject`, if it is a network."""
    values = {name: _filter(name, value) if name in FILTERS else value for name, value in given.items()}
    if given.get("negatives", "").isdecimal():
        values["negatives"] = int(given["negatives"])
    with_keys = given.keys() & KEY_SIDES
    if with_keys and (types := getattr(subject, "key_types", None)):
        for name in with_keys:
            words, kind = given[name], types[KEY_SIDES[name]]
            values[name] = (
                [key(word, kind) for word in words] if isinstance(words, list) else key(words, kind)
            )
    return values


def key(word: str, kind: type) -> Key:
    """A word that is no integer stays text, so that the error for an unknown key shows it as typed."""
    return int(word) if kind is int and re.fullmatch(r"0|-?[1-9][0-9]{0,18}", word) else word


def _filter(name: str, tests: list[str]) -> dict[str, list[Any]]:
    allowed: dict[str, list[Any]] = {}
    for test in tests:
        field, equals, word = test.partition("=")
        if not equals:
            raise InputError(
                f"--{name.replace('_', '-')} takes PROPERTY=VALUE, such as deleted=false, not {test!r}"
            )
        try:
            value = json.loads(word, parse_constant=str)
        except ValueError:
            value = word
        allowed.setdefault(field, []).extend(value if isinstance(value, list) else [value])
    return allowed
