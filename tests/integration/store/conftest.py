import pytest

from lpgraph.store.connection import Connection


@pytest.fixture
def connection(driver, address):
    """A connection to the server as it is. Ask for `empty` too where the test needs that."""
    return Connection.borrow(driver, address.database)
