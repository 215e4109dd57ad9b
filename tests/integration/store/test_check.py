import pytest

from lpgraph.store import check as checks
from lpgraph.store.check import check
from lpgraph.store.definition import Definition

pytestmark = pytest.mark.usefixtures("empty")


def findings(connection, **fields):
    table = check(connection, Definition.of(label="N", relationship="T", **fields))
    assert list(table) == ["finding", "severity", "count", "example", "advice"]
    return {row["finding"]: (row["count"], row["example"]) for _, row in table.iterrows()}


def test_a_clean_network_has_no_findings(connection, run):
    run("CREATE INDEX FOR (n:N) ON n.id")
    run("CREATE (:N {id: 1})-[:T {w: 1, at: date()}]->(:N {id: 2})")
    assert findings(connection, weight="w", time="at") == {}


def test_each_fault_is_counted_with_an_example(connection, run, monkeypatch):
    monkeypatch.setattr(checks, "HUB_DEGREE", 2)
    run("""
        CREATE (a:N {id: 1, team: 1}), (b:N {id: 2}), (c:N {id: 3, team: 1}), (d:N {id: 'four', team: 1}),
               (:N {id: 3, team: 1}), (:N {team: 1}), (:_LpgraphStaged),
               (a)-[:T {w: 1, at: 0}]->(b), (b)-[:T {w: 1, at: 0}]->(a), (b)-[:T]->(b),
               (a)-[:T {w: -1, at: 0}]->(c), (a)-[:T {w: 1, at: 'May'}]->(d)
    """)
    found = findings(connection, weight="w", time="at", within="team", exclude_types="BLOCKS")
    unordered = {name: (count, set(example.split(" to ")) - {""}) for name, (count, example) in found.items()}
    assert unordered == {
        "unknown name": (1, set()),
        "repeated keys": (1, {"3"}),
        "odd keys": (1, {"'four'"}),
        "bad weights": (1, {"1", "3"}),
        "no index": (1, set()),
        "missing keys": (1, set()),
        "missing within": (1, {"2"}),
        "hubs": (1, {"1"}),
        "missing times": (1, {"1", "'four'"}),
        "parallel links": (1, {"1", "2"}),
        "loops": (1, {"2"}),
        "unfinished load": (1, set()),
    }


def test_filters_that_nothing_passes_are_found(connection, run):
    run("CREATE (:N {id: 1, on: true})-[:T {on: true}]->(:M {id: 1, on: true})")
    found = findings(connection, target_label="M", link_where={"on": "true"}, candidate_where={"on": "true"})
    assert found.keys() == {"no index", "no links", "no candidates"}
