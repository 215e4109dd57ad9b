"""Which columns hold a link's ends, weight and time, and which one holds a node's key."""

import re
from dataclasses import dataclass

from lpgraph.core.errors import InputError, unknown
from lpgraph.files.header import TIME_WORDS, end_columns, is_number, words
from lpgraph.files.options import ReadOptions
from lpgraph.files.table import Table, logger

USUAL_NAMES: dict[str, set[tuple[str, ...]]] = {
    "weight": {("weight",), ("weights",), ("edge", "weight"), ("link", "weight")},
    "time": {(word,) for word in TIME_WORDS} | {("time", "stamp"), ("date", "time")},
}
KEY_NAMES = [("id",), ("key",), ("node",), ("node", "id")]
END_NAMES = [{("source",), ("from",)}, {("target",), ("to",)}]
THINGS = {"item", "movie", "film", "product", "book", "paper", "article", "song", "track"}
# A date, or Unix seconds since 1973. Weights are rarely as large.
LIKE_A_TIME = re.compile(r"\d{9}|\d+[-/.]\d+[-/.]\d")


@dataclass(frozen=True)
class Roles:
    source: str
    target: str
    weight: str | None = None
    time: str | None = None

    @property
    def is_admin(self) -> bool:
        return ":START_ID" in self.source.upper().replace(" ", "_")


def link_roles(table: Table, options: ReadOptions) -> Roles:
    source, target = ends(table, options)
    asked = {"weight": options.weight, "time": options.time}
    roles = {role: column(table, name) for role, name in asked.items() if not _is_off(name)}
    rest = [name for name in table.columns if name not in (source, target, *roles.values())]
    guessed = {} if options.source or options.target else _by_position(table)
    for role in (role for role, name in asked.items() if name is None):
        usual = [name for name in rest if words(name) in USUAL_NAMES[role] or guessed.get(name) == role]
        if len(usual) > 1:
            raise InputError(f"{table.name} has {_listed(usual)}; set {role} to one of them, or to 'none'")
        if usual:
            roles[role] = usual[0]
        if usual and guessed and table.written:
            note = "%s: column %s is read as the %s; if it is something else, set %s to 'none'"
            logger.warning(note, table.name, usual[0], role, role)
    return Roles(source, target, **roles)


def ends(table: Table, options: ReadOptions) -> tuple[str, str]:
    """The source and target columns: those asked for, else usual names, else the only two there are."""
    names = table.columns
    source, target = (None if n is None else column(table, n) for n in (options.source, options.target))
    if usual := end_columns(names):
        source, target = source or names[usual[0]], target or names[usual[1]]
    elif not (source or target):
        source, target = (next((n for n in names if words(n) in end), None) for end in END_NAMES)
    taken = [source, target, *({} if source or target else _by_position(table))]
    free = [name for name in names if name not in taken and not _is_spoken_for(table, name, options)]
    if free and len(free) == [source, target].count(None):
        source, target = source or free[0], target or free[-1]
    if source is None or target is None or source == target:
        way = "set source and target to two of them" if len(names) > 1 else "a link needs two"
        raise InputError(f"{table.name}: cannot tell a link's ends among the columns {_listed(names)}; {way}")
    return source, target


def id_spaces(roles: Roles) -> set[str]:
    """The kinds of node in a neo4j-admin header, such as :START_ID(Person)."""
    return set(re.findall(r"(?i)_ID\((.*?)\)", roles.source + roles.target))


def names_people_and_things(roles: Roles) -> bool:
    return (
        THINGS.isdisjoint(words(roles.source)) and "".join(words(roles.target)).removesuffix("id") in THINGS
    )


def key_column(table: Table, options: ReadOptions) -> str:
    if options.node_key is not None:
        return column(table, options.node_key)
    declared = [name for name in table.columns if is_admin_id(name)]
    usual = [name for key in KEY_NAMES for name in table.columns if words(name) == key]
    named = [name for name in table.columns if words(name)[:1] != ("unnamed",)]
    return (declared + usual + named + table.columns)[0]


def is_admin_id(name: str) -> bool:
    return re.search(r"(?i):ID\b", name) is not None


def column(table: Table, name: object) -> str:
    """The column with this name in any letter case, or with this number."""
    names, wanted = table.columns, str(name)
    alike = [n for n in names if wanted.casefold() in (n.casefold(), n.casefold().partition(":")[0])]
    if wanted in names or len(alike) == 1:
        return wanted if wanted in names else alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"{table.name}: {unknown('column', name, names)}")


def _is_off(name: object) -> bool:
    return not name or str(name).lower() == "none"


def _is_spoken_for(table: Table, name: str, options: ReadOptions) -> bool:
    asked = [column(table, other) for other in (options.weight, options.time) if not _is_off(other)]
    usual = any(words(name) in names for names in USUAL_NAMES.values())
    return usual or name in asked or words(name)[:1] == ("unnamed",)


def _by_position(table: Table) -> dict[str, str]:
    """With no header, the roles of a third and a fourth column that hold numbers or dates."""
    roles: dict[str, str] = {}
    for number, name in enumerate([] if table.named else table.columns[2:4], 3):
        cells = [str(cell).strip() for cell in table[name][:100] if cell is not None and cell != ""]
        if number == 3 and table.written and 2 * sum(map(is_number, cells)) < len(cells):
            break
        are_times = cells and all(map(LIKE_A_TIME.match, cells))
        if number == 3 or are_times or not table.written:
            roles[name] = "time" if are_times or number == 4 else "weight"
    return roles


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:12]) + (", ..." if len(names) > 12 else "")
