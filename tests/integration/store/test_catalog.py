import pytest

from lpgraph.core.errors import InputError
from lpgraph.store import catalog
from lpgraph.store.definition import Definition
from lpgraph.store.verify import key_types


def people(**fields):
    return Definition.of(**{"label": "Person", "relationship": "KNOWS"} | fields)


@pytest.fixture(scope="module", autouse=True)
def graph(wipe, run):
    wipe()
    run("""
        CREATE (a:Person {id: 1, active: true, tenant: 't'})-[:KNOWS {strength: 1}]->(b:Person:Admin {id: 2}),
               (a)-[:BLOCKS]->(b), (a)-[:WROTE]->(p:Paper {doi: 'x', year: 2020})<-[:WROTE]-(b),
               (p)-[:CITES]->(:Paper {doi: 'y'})
    """)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"label": "person"}, "unknown label 'person'; did you mean 'Person'"),
        ({"label": "Zebra"}, "choose from 'Admin', 'Paper', 'Person'"),
        ({"relationship": ["KNOWS", "KNOW"]}, "unknown relationship type 'KNOW'; did you mean 'KNOWS'"),
        ({"key": "ID"}, "unknown Person property 'ID'; did you mean 'id'"),
        ({"relationship": "WROTE"}, "through='Paper'.*target_label='Paper'"),
        ({"relationship": "CITES"}, r"never joins 'Person' to 'Person', but \(:Paper\) to \(:Paper\)"),
        ({"through": "Paper"}, "leave out through and target_label"),
        (
            {"label": "Paper", "relationship": "WROTE", "target_label": "Person", "directed": True},
            "points from 'Person' to 'Paper'",
        ),
        ({"target_label": "Admin"}, "both 'Person' and 'Admin'"),
        ({"exclude_types": "BLOCKED"}, "did you mean 'BLOCKS'.*allow_missing"),
        ({"exclude_types": "WROTE"}, "'WROTE' never joins.*allow_missing"),
        ({"where": {"activ": True}}, "did you mean 'active'.*allow_missing"),
        ({"candidate_where": {"hidden": None}}, "unknown Person property 'hidden'"),
        ({"link_where": {"status": "ok"}}, "unknown KNOWS property 'status'; choose from 'strength'"),
        ({"within": "tenants"}, "did you mean 'tenant'"),
        ({"weight": "strenght"}, "did you mean 'strength'"),
        ({"relationship": "WROTE", "through": "Paper", "time": "yaer"}, "Paper property.*'year'"),
        (
            {
                "relationship": "WROTE",
                "target_label": "Paper",
                "target_key": "doi",
                "where": {"active": True},
            },
            "unknown Paper property 'active'.*None",
        ),
    ],
)
def test_a_wrong_name_is_an_error_that_says_what_there_is(fields, message, connection):
    with pytest.raises(InputError, match=message):
        catalog.verify(connection, people(**fields))


def test_names_that_do_not_exist_yet_can_be_allowed(connection):
    fields = {"exclude_types": "MUTED", "where": {"deleted": None}, "allow_missing": ["MUTED", "deleted"]}
    assert catalog.verify(connection, people(**fields)) == catalog.verify(connection, people())


def test_the_index_hint_is_a_statement_that_ends_it(connection, run):
    papers = people(label="Paper", relationship="CITES", key="doi")
    (hint,) = catalog.verify(connection, papers)
    run(hint.partition("run: ")[2])
    assert catalog.verify(connection, papers) == []


def test_each_side_has_its_key_type(connection):
    assert key_types(connection, people(relationship="WROTE", target_label="Paper", target_key="doi")) == (
        int,
        str,
    )


def test_a_saved_definition_changes_only_with_replace(connection):
    assert catalog.save(connection, "people", people())
    assert not catalog.save(connection, "people", people())
    with pytest.raises(InputError, match="another directed; use replace"):
        catalog.save(connection, "people", people(directed=True))
    assert catalog.fetch(connection, "people") == people()

    assert catalog.save(connection, "people", people(directed=True), replace=True)
    assert catalog.definitions(connection)["people"] == people(directed=True)
    with pytest.raises(InputError, match="did you mean 'people'"):
        catalog.fetch(connection, "poeple")

    catalog.remove(connection, "people")
    assert "people" not in catalog.definitions(connection)


@pytest.mark.parametrize("name", ["People", "p", "1st", "my-net", "people\n", None])
def test_a_bad_network_name_is_refused(name, connection):
    with pytest.raises(InputError, match="cannot name a network"):
        catalog.save(connection, name, people())


def test_a_type_is_never_both_output_and_input(connection, run):
    catalog.save(connection, "blocking", people(exclude_types="BLOCKS"))
    with pytest.raises(InputError, match="network 'blocking' reads 'BLOCKS'"):
        catalog.refuse_input_type(connection, "BLOCKS", people())

    run("CREATE (:_LpgraphJob {name: 'nightly', into: 'SUGGESTED'})")
    with pytest.raises(InputError, match="job 'nightly' writes 'SUGGESTED'"):
        catalog.save(connection, "circular", people(relationship="SUGGESTED"))
