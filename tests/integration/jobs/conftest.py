import pytest


@pytest.fixture(scope="module")
def wiped_once(wipe):
    wipe()


@pytest.fixture
def empty(wiped_once, run, address, monkeypatch):
    """Keeps lpgraph's schema between the tests of a module, since a new one has every query planned again."""
    run("MATCH (n:!_LpgraphMigration) DETACH DELETE n")
    for name, value in address.environment().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def people(db, run):
    """A function from links such as "a-z z-b", and fields of a definition, to the saved network."""

    def people(links, **fields):
        run(
            "UNWIND $links AS link MERGE (a:Person {id: link[0]}) MERGE (b:Person {id: link[1]}) "
            "CREATE (a)-[:KNOWS]->(b)",
            links=[link.split("-") for link in links.split()],
        )
        return db.define("people", **{"label": "Person", "relationship": "KNOWS", **fields})

    return people


@pytest.fixture
def pairs(run):
    """A function that gives a job's relationships as plain Cypher sees them: "a>b b>a"."""

    def pairs(job="people"):
        rows = run("MATCH (a)-[{job: $job}]->(b) RETURN a.id + '>' + b.id AS pair ORDER BY pair", job=job)
        return " ".join(row["pair"] for row in rows)

    return pairs
