"""GraphML and GEXF, in one streaming pass: no tree is built, and every node and link keeps its line."""

from collections.abc import Callable
from typing import NoReturn
from xml.parsers import expat

import numpy as np

from lpgraph.core.errors import InputError
from lpgraph.files import limits
from lpgraph.files.options import ReadOptions
from lpgraph.files.source import Source
from lpgraph.files.table import Found, Purpose, Table

Attributes = dict[str, str]
REQUIRED = {"node": ("id",), "edge": ("source", "target")}


def read(source: Source, options: ReadOptions, purpose: Purpose) -> Found:
    reader = _Reader(source.name)
    try:
        reader.parser.Parse(source.text() if source.encoding else source.content.lstrip(), True)
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"{source.name} is not valid XML: {error}") from error
    nodes = reader.table("node")
    return Found(
        reader.table("edge"), nodes if len(nodes.rows) else None, np.array(reader.one_way, dtype=bool)
    )


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.records: dict[str, list[Attributes]] = {"node": [], "edge": []}
        self.lines: dict[str, list[int]] = {"node": [], "edge": []}
        self.defaults: dict[str, Attributes] = {"node": {}, "edge": {}}
        self.columns: dict[str, Attributes] = {"node": {}, "edge": {}}
        """The column of each declared attribute, by its id."""
        self.texts: dict[str, set[str]] = {"node": set(), "edge": set()}
        self.one_way: list[bool | None] = []
        self.directed: bool | None = None
        self.root, self.depth = "", 0
        self.owners: list[tuple[str, Attributes]] = []
        """The nodes and links that are open. Groups nest them."""
        self.declared: list[tuple[str, str]] = []
        self.declaring = "node"
        self.text: list[str] = []
        self.column = ""
        self.starts: dict[str, Callable[[str, Attributes], None]] = {
            "node": self.item,
            "edge": self.item,
            "data": self.value,
            "attvalue": self.value,
            "default": self.value,
            "graph": self.graph,
            "key": self.declare,
            "attributes": self.declare,
            "attribute": self.declare,
            "hyperedge": lambda *_: self.fail("a hyperedge, but a link has two ends; make it a node"),
        }
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.EntityDeclHandler = lambda *_: self.fail("XML entities are not read; remove the DOCTYPE")

    def fail(self, problem: str) -> NoReturn:
        raise InputError(f"{self.name}, line {self.parser.CurrentLineNumber}: {problem}")

    def start(self, tag: str, attributes: Attributes) -> None:
        if not self.depth:
            self.root = tag
            if tag not in ("graphml", "gexf"):
                self.fail(f"<{tag}> opens neither GraphML nor GEXF")
        self.depth += 1
        if self.depth > limits.MOST_DEPTH:
            limits.check(self.name, self.depth, limits.MOST_DEPTH, "levels of nesting")
        if handler := self.starts.get(tag):
            handler(tag, attributes)

    def end(self, tag: str) -> None:
        self.depth -= 1
        if tag in REQUIRED:
            self.owners.pop()
        elif tag in ("data", "default"):
            self.parser.CharacterDataHandler = None
            text = "".join(self.text).strip()
            if tag == "default":
                for kind, column in self.declared:
                    self.defaults[kind][column] = text
            elif self.owners and text:
                self.owners[-1][1].setdefault(self.column, text)

    def graph(self, tag: str, attributes: Attributes) -> None:
        if self.owners:
            return
        if self.directed is not None:
            self.fail("a second graph; save each in a file of its own")
        self.directed = attributes.get("edgedefault", attributes.get("defaultedgetype")) == "directed"

    def item(self, tag: str, attributes: Attributes) -> None:
        if tag == "edge":
            stated = attributes.get("directed") or attributes.get("type")
            self.one_way.append(stated in ("true", "1", "directed") if stated else self.directed)
            attributes.pop("id", None)
        self.records[tag].append(attributes)
        self.lines[tag].append(self.parser.CurrentLineNumber)
        self.owners.append((tag, attributes))

    def declare(self, tag: str, attributes: Attributes) -> None:
        if tag == "attributes":
            self.declaring = attributes.get("class", "node")
            return
        owner = attributes.get("for", "all") if tag == "key" else self.declaring
        key = attributes.get("id", "")
        column = attributes.get("attr.name") or attributes.get("title") or key
        column = "data_id" if column == "id" else column
        self.declared = [(kind, column) for kind in REQUIRED if owner in (kind, "all")]
        for kind, _ in self.declared:
            self.columns[kind][key] = column
            if attributes.get("attr.type", attributes.get("type")) == "string":
                self.texts[kind].add(column)

    def value(self, tag: str, attributes: Attributes) -> None:
        if self.owners:
            kind, record = self.owners[-1]
            key = attributes.get("key") or attributes.get("for", "")
            self.column = self.columns[kind].get(key, key)
            if tag == "attvalue":
                record.setdefault(self.column, attributes.get("value", ""))
                return
        self.text = []
        self.parser.CharacterDataHandler = self.text.append

    def table(self, kind: str) -> Table:
        records, defaults = self.records[kind], self.defaults[kind]
        # GEXF leaves out a weight of 1.
        if self.root == "gexf" and kind == "edge" and any("weight" in record for record in records):
            defaults.setdefault("weight", "1")
        if defaults:
            records = [defaults | record for record in records]
        return Table.of(
            self.name, records, self.lines[kind], REQUIRED[kind], texts=frozenset(self.texts[kind])
        )
