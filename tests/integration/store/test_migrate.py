from concurrent.futures import ThreadPoolExecutor

import pytest

from lpgraph.core.errors import LpgraphError, ServerError
from lpgraph.store import catalog, migrate
from lpgraph.store.migrate import Migration
from lpgraph.store.queries import resource_folder

pytestmark = pytest.mark.usefixtures("empty")

SHIPPED = migrate.migrations()
NEXT = Migration(len(SHIPPED) + 1, "9999_next", "// A comment;\nMERGE (:Next);\nMERGE (:Later);\n")


@pytest.fixture
def ship(monkeypatch):
    """Stand in for another version of lpgraph, by the files that it ships."""
    return lambda *files: monkeypatch.setattr(migrate, "migrations", lambda: files)


def test_reading_sets_nothing_up(connection, run):
    assert catalog.definitions(connection) == {}
    assert run("MATCH (n) RETURN n") == run("SHOW CONSTRAINTS") == []


def test_of_several_at_once_one_applies_everything(connection, run):
    with ThreadPoolExecutor(4) as pool:
        applied = sorted(pool.map(migrate.migrate, [connection] * 4))
    assert applied == [[], [], [], [migration.name for migration in SHIPPED]]
    assert [migration.version for migration in SHIPPED] == list(range(1, len(SHIPPED) + 1))
    assert run("MATCH (n) RETURN DISTINCT labels(n) AS labels") == [{"labels": ["_LpgraphMigration"]}]


def test_only_migrate_upgrades_and_then_the_older_is_refused(connection, run, ship):
    migrate.prepare(connection)
    ship(*SHIPPED, NEXT)
    with pytest.raises(LpgraphError, match="run `lpgraph migrate`"):
        migrate.prepare(connection)
    assert migrate.migrate(connection) == ["9999_next"]
    assert run("MATCH (n:Next|Later) RETURN count(*) AS n") == [{"n": 2}]

    ship(*SHIPPED)
    for verb in (migrate.migrate, migrate.prepare, catalog.definitions):
        with pytest.raises(LpgraphError, match="newer lpgraph"):
            verb(connection)


def test_an_interrupted_set_up_is_finished_by_any_writing_verb(connection, ship):
    ship(*SHIPPED, Migration(NEXT.version, NEXT.name, "RETURN 1 / 0;"))
    with pytest.raises(ServerError):
        migrate.prepare(connection)
    ship(*SHIPPED, NEXT)
    migrate.prepare(connection)
    assert migrate.migrate(connection) == []


def test_an_edit_is_a_checksum_error_but_other_line_ends_are_not(connection, ship, tmp_path):
    migrate.prepare(connection)
    copy = tmp_path / f"{SHIPPED[0].name}.cypher"
    original = (resource_folder("migrations") / copy.name).read_text()

    copy.write_text(original, newline="\r\n")
    ship(Migration.read(copy), *SHIPPED[1:])
    assert migrate.migrate(connection) == []

    copy.write_text(original + "MERGE (:Extra);\n")
    ship(Migration.read(copy), *SHIPPED[1:])
    with pytest.raises(LpgraphError, match=f"{SHIPPED[0].name} was edited"):
        migrate.migrate(connection)
