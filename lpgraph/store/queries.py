"""The Cypher files, as query text. Names and values enter that text only through `quote` and `literal`."""

import functools
import math
import zlib
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

import jinja2

from lpgraph.core.errors import InputError

COMPILED_FOLDER = Path(__file__).with_name("__pycache__")


def resource_folder(name: str) -> Path:
    """`cypher` or `migrations`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def quote(name: str) -> str:
    """A label, relationship type or property name as a Cypher identifier."""
    # Cypher decodes \u0060 to a backtick even between backticks, so no backslash is safe.
    if not isinstance(name, str) or not name or "\\" in name or not name.isprintable():
        raise InputError(
            f"{name!r} cannot be a name in Neo4j; use text with no backslash or control character"
        )
    return "`" + name.replace("`", "``") + "`"


def literal(value: object) -> str:
    """A string, number, boolean, None or a list of them as a Cypher literal."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return str(value)
    if isinstance(value, float) and math.isfinite(value):
        return repr(float(value)).replace("e+", "e")
    if isinstance(value, str):
        return "'" + "".join(map(_escape, value)) + "'"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    raise InputError(f"{value!r} cannot be a value in a query; use a string, a finite number or a boolean")


def _escape(character: str) -> str:
    # A backslash is spelt by its code too, so that a "u" after it can never start an escape.
    if character == "\\":
        return "\\u005C\\u005C"
    if character == "'":
        return "\\'"
    return f"\\u{ord(character):04X}" if character < " " else character


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Spares each process a fifth of a second. As with Python's own bytecode, keeping them is optional."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change to itself or to the settings and filters here.
        stamp = f"{jinja2.__version__}-{zlib.crc32(Path(__file__).read_bytes()):08x}"
        super().__init__(str(COMPILED_FOLDER), f"%s.{stamp}.jinja")

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource_folder("cypher")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
        extensions=["jinja2.ext.do"],
    )
    templates.filters.update(quote=quote, literal=literal)
    return templates


@functools.lru_cache(maxsize=1024, typed=True)
def render(name: str, /, **context: Hashable) -> str:
    """The text of cypher/`name`.cypher, a Jinja template."""
    text = _templates().get_template(f"{name}.cypher").render(context)
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())
