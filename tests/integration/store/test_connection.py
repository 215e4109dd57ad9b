import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lpgraph.core.errors import InputError, ServerError
from lpgraph.store import failures
from lpgraph.store.connection import Connection
from lpgraph.store.queries import literal, quote

AWKWARD = st.lists(st.sampled_from([*"\\'\"`$/{}\n\r\t\0 éu😀", "u0027", "u0060", "u005C", "*/"])).map(
    "".join
)
VALUES = AWKWARD | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False)


def test_any_value_comes_back_from_its_literal(connection):
    @settings(derandomize=True, deadline=None, max_examples=30)
    @given(st.lists(VALUES | st.booleans() | st.none(), min_size=10))
    def check(values):
        assert connection.read(f"RETURN {literal(values)} AS values")[0][0] == values

    check()


@pytest.mark.parametrize("name", ["a b", "a-b", "é", "a`b", "``", "a'\"b", "x` //", "$x", "{{ x }}"])
def test_a_quoted_name_stays_one_name(name, connection):
    assert connection.read(f"RETURN {{{quote(name)}: 1}} AS map")[0][0] == {name: 1}


def test_a_read_cannot_write(connection):
    with pytest.raises(ServerError, match="refused a request"):
        connection.read("CREATE (:Written)")


def test_an_exception_rolls_the_transaction_back(connection, empty, run):
    def work(execute):
        execute("CREATE (:Written)")
        raise InputError("changed my mind")

    with pytest.raises(InputError):
        connection.transact(work)
    assert run("MATCH (n) RETURN n") == []


def test_a_deadlock_is_retried(connection, empty, run):
    run("CREATE (:Count {id: 0, n: 0}), (:Count {id: 1, n: 0})")
    both_hold_one, attempts = Barrier(2), []

    def add_to_both(first):
        def work(execute):
            attempts.append(first)
            execute("MATCH (c:Count {id: $id}) SET c.n = c.n + 1", {"id": first})
            if attempts.count(first) == 1:
                both_hold_one.wait(30)
            execute("MATCH (c:Count {id: $id}) SET c.n = c.n + 1", {"id": 1 - first})

        connection.transact(work)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(add_to_both, (0, 1)))
    assert len(attempts) > 2
    assert run("MATCH (c:Count) RETURN c.n AS n") == [{"n": 2}] * 2


def test_a_wrong_password_is_named_but_not_shown(address):
    connection = Connection.open(address.uri, ("nobody", "not-the-password"), address.database)
    with pytest.raises(failures.AuthenticationError, match="NEO4J_PASSWORD") as caught:
        connection.read("RETURN 1")
    connection.close()
    assert address.uri in str(caught.value) and "not-the-password" not in str(caught.value)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_stopped_server_is_tried_only_twice(scheme, monkeypatch, capfd):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        connection = Connection.open(f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}", ("neo4j", "x"))
        with pytest.raises(failures.UnreachableError, match="check that it is running"):
            connection.write("RETURN 1")
    connection.close()
    assert len(pauses) == 1
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("uri", ["http://localhost:7474", "localhost", "bolt://neo4j:secret@localhost"])
def test_a_bad_uri_is_refused_without_its_password(uri):
    with pytest.raises(InputError, match="URI") as caught:
        Connection.open(uri)
    assert "secret" not in str(caught.value)


def test_an_unknown_database_is_named(connection):
    with pytest.raises(ServerError, match="check NEO4J_DATABASE"):
        connection.on("nowhere").read("RETURN 1")


def test_a_query_stops_at_its_time_out(connection):
    endless = (
        "UNWIND range(1, 1000000) AS a UNWIND range(1, a) AS b OPTIONAL MATCH (n:Absent) RETURN count(*)"
    )
    with pytest.raises(failures.TimedOutError):
        connection.read(endless, timeout=0.1)


def test_closing_leaves_a_borrowed_driver_open(connection, run):
    connection.close()
    assert run("RETURN 1 AS one") == [{"one": 1}]
