from functools import partial

import pytest

from tests.integration.live.routes import Routes


@pytest.fixture
def routes(run, release):
    """A function from a saved network and methods to their `Routes`."""
    return partial(Routes, run, release)
