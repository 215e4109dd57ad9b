"""Seeded random stored graphs with all the untidiness of real ones, and definitions over them.

    case = untidy(seed)
    case.store(run)
    network = db.select(**case.fields)

The other methods of `Untidy` read the graph naively, in plain Python, as the oracle for what a
definition means.
"""

import math
import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import permutations

KINDS = ("undirected", "directed", "two_sided", "through")
LABELS = ("Person", "Item", "Paper", "Other")
TYPES = ("KNOWS", "LIKES", "BLOCKS", "IGNORED")
DAY = 86_400
START = 1_700_006_400  # A midnight, so that a date says the same as the other spellings of a time.


@dataclass(eq=False)
class Node:
    label: str
    properties: dict


@dataclass(eq=False)
class Relationship:
    start: Node
    type: str
    end: Node
    properties: dict


@dataclass
class Untidy:
    nodes: list[Node]
    relationships: list[Relationship]
    fields: dict
    """The definition, as `define` and `select` take it."""

    def store(self, run):
        """Replace the nodes of these labels with this graph's. A node's `serial` is its place in `nodes`."""
        run(f"MATCH (n:{'|'.join(LABELS)}) DETACH DELETE n")
        run(
            """
            UNWIND $nodes AS node CREATE (n:$(node.label)) SET n = node.properties
            WITH collect(n) AS nodes
            UNWIND $links AS link WITH link, nodes[link.start] AS a, nodes[link.end] AS b
            CREATE (a)-[r:$(link.type)]->(b) SET r = link.properties
            """,
            nodes=[vars(node) for node in self.nodes],
            links=[
                vars(link) | {"start": link.start.properties["serial"], "end": link.end.properties["serial"]}
                for link in self.relationships
            ],
        )

    def members(self, side=None):
        """The nodes of the network, or of one side (0: sources, 1: targets)."""
        labels = [self.fields["label"], self.fields.get("target_label") or self.fields["label"]]
        wanted = labels if side is None else [labels[side]]
        return [node for node in self.nodes if node.label in wanted and self._passes(node, "where")]

    def key(self, node):
        return node.properties.get("sku" if node.label == "Item" else "id")

    def keys(self, side=0):
        """The sorted keys of the sources, or of the targets."""
        return sorted(key for key in map(self.key, self.members(side)) if key is not None)

    def weights(self):
        """The weight of each arc (a, b): both ways if undirected, and from the first side if two-sided."""
        stored = defaultdict(float)
        for a, b, link in self._links(self.fields["relationship"]):
            if self._passes(link, "link_where") and not self._is_late(link):
                stored[a, b] += self._weight(link)
        if self.fields.get("directed"):
            arcs = dict(stored)
        else:
            pairs = [*stored, *((b, a) for a, b in stored)]
            arcs = {(a, b): max(stored[a, b], stored[b, a]) for a, b in pairs}
        return {(a, b): weight for (a, b), weight in arcs.items() if self._crosses(a, b)}

    def suggestible(self):
        """Every pair (a, b) where b may be suggested to a."""
        barred = {(a, b) for a, b, _ in self._stored(self.fields.get("exclude_types", ()))}
        for a, b, link in self._links(self.fields["relationship"]):
            if not self._passes(link, "link_where") and not self._is_late(link):
                barred.add((a, b))
        known = barred | {(b, a) for a, b in barred} | set(self.weights())
        within = self.fields.get("within")
        return {
            (a, b)
            for a in self.members(0)
            for b in self.members(1)
            if a is not b and (a, b) not in known and None not in (self.key(a), self.key(b))
            if self._passes(b, "candidate_where")
            if not within or (within in a.properties and same(a.properties[within], b.properties.get(within)))
        }

    def _stored(self, types):
        members = set(self.members())
        for link in self.relationships:
            if link.type in types and {link.start, link.end} <= members and link.start is not link.end:
                yield link.start, link.end, link

    def _links(self, types):
        """(a, b, what holds the link's properties)"""
        if not self.fields.get("through"):
            yield from self._stored(types)
            return
        members, joined = set(self.members()), defaultdict(set)
        for link in self.relationships:
            for node, paper in ((link.start, link.end), (link.end, link.start)):
                if link.type in types and node in members and paper.label == "Paper":
                    joined[paper].add(node)
        for paper, authors in joined.items():
            yield from ((a, b, paper) for a, b in permutations(authors, 2))

    def _crosses(self, a, b):
        return not self.fields.get("target_label") or (a.label, b.label) == ("Person", "Item")

    def _passes(self, thing, field):
        return all(
            any(same(thing.properties.get(name), value) for value in values)
            for name, values in self.fields.get(field, {}).items()
        )

    def _is_late(self, link):
        return seconds(link.properties.get("at")) > self.fields.get("as_of", math.inf)

    def _weight(self, link):
        weight = link.properties["strength"] if self.fields.get("weight") else 1
        if self.fields.get("half_life"):
            weight *= 2 ** (
                (seconds(link.properties["at"]) - self.fields["as_of"]) / self.fields["half_life"]
            )
        return weight


def untidy(seed, kind=None, *, size=14, rules=0.4, **fields):
    """A graph of about `size` people, and a definition with each optional field at the chance `rules`.

    The kind follows from the seed unless it is given, and `fields` override the definition's. There are
    loops, parallel and two-way links, keyless and isolated nodes, and other labels and types. Weights and
    times are all usable.
    """
    chance = random.Random(seed)
    kind = kind or KINDS[seed % len(KINDS)]
    counts = {"Person": size, "Item": size * 2 // 3, "Paper": size * 2 // 3, "Other": 2}
    nodes = [node for label, count in counts.items() for node in _nodes(chance, label, count)]
    chance.shuffle(nodes)
    for serial, node in enumerate(nodes):
        node.properties["serial"] = serial
    people = [node for node in nodes if node.label == "Person"][1:]
    partner = {"two_sided": "Item", "through": "Paper"}.get(kind, "Person")
    partners = [node for node in nodes if node.label == partner][1:]

    ends = [(chance.choice(people), chance.choice(partners)) for _ in range(size * 5 // 2)]
    ends += chance.choices(ends, k=size // 2)
    ends += [(node, node) for node in chance.sample(people, 2)]
    ends += [(chance.choice(people), chance.choice(nodes)) for _ in range(size // 2)]
    types = ["KNOWS", "LIKES", *chance.choices(["KNOWS", "LIKES", "IGNORED"], [6, 3, 1], k=len(ends) - 2)]
    blockable = partners if kind == "two_sided" else people
    ends += [(chance.choice(people), chance.choice(blockable)) for _ in range(size // 3)]
    types += ["BLOCKS"] * (size // 3)
    relationships = []
    for (a, b), name in zip(ends, types, strict=True):
        start, end = (a, b) if chance.random() < 0.7 else (b, a)
        relationships.append(Relationship(start, name, end, _link_properties(chance)))
    definition = _fields(chance, kind, rules) | fields
    return Untidy(
        nodes, relationships, {name: value for name, value in definition.items() if value is not None}
    )


def same(a, b):
    """Cypher's equality, in which true is not 1."""
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def seconds(time):
    if isinstance(time, datetime):
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    if isinstance(time, date):
        return datetime(time.year, time.month, time.day, tzinfo=UTC).timestamp()
    return time / 1000 if time > 1e11 else time


def _nodes(chance, label, count):
    keys = chance.sample(range(-3, count * 3), count)
    if chance.random() < 0.4:
        keys = [chance.choice(["", "0", "é", "N A"]) + str(key) for key in keys]
    for key in keys:
        properties = _link_properties(chance) if label == "Paper" else {}
        properties |= {
            "sku" if label == "Item" else "id": None if chance.random() < 0.1 else key,
            "deleted": chance.choices([None, False, True], [6, 3, 1])[0],
            "plan": chance.choices(["free", "it's paid", "hidden", None], [5, 4, 1, 1])[0],
            "tenant": chance.choices([1, 1.0, True, "b", None], [8, 2, 1, 2, 1])[0],
            "community": chance.choices([0, 1, 2, None], [4, 3, 2, 1])[0],
        }
        yield Node(label, {name: value for name, value in properties.items() if value is not None})


def _link_properties(chance):
    at = START + chance.randrange(100) * DAY
    moment = datetime.fromtimestamp(at, UTC)
    elsewhere = moment.astimezone(timezone(timedelta(hours=2)))
    properties = {
        "strength": chance.choice([1, 2, 5, 0.5, 1.25]),
        "at": chance.choice(
            [at, float(at), at * 1000, elsewhere, moment.replace(tzinfo=None), moment.date()]
        ),
        "status": chance.choices(["accepted", "declined", None], [7, 1, 2])[0],
    }
    return {name: value for name, value in properties.items() if value is not None}


def _fields(chance, kind, rules):
    fields = {"label": "Person", "relationship": chance.choice([["KNOWS"], ["KNOWS", "LIKES"]]), "key": "id"}
    fields |= {
        "undirected": {},
        "directed": {"directed": True},
        "two_sided": {"target_label": "Item", "target_key": "sku", "directed": chance.random() < 0.25},
        "through": {"through": "Paper"},
    }[kind]
    as_of = {"time": "at", "as_of": START + 85 * DAY}
    optional = [
        {"weight": "strength"},
        chance.choice(
            [{"time": "at"}, as_of, as_of | {"half_life": 30 * DAY}, as_of | {"half_life": 30 * DAY}]
        ),
        {"where": {"deleted": [None, False]}},
        {"link_where": {"status": chance.choice([["accepted"], ["accepted", None]])}},
        {"candidate_where": {"plan": ["free", "it's paid"]}},
        {"within": "tenant"},
        {"exclude_types": ["BLOCKS"]},
    ]
    for option in optional:
        if chance.random() < rules:
            fields |= option
    return fields | {"allow_missing": ["deleted"]}
