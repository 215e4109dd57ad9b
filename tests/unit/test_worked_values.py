import pytest

from tests import worked


@pytest.mark.parametrize(("method", "expected"), worked.LOCAL_SCORES.items())
def test_local(method, expected):
    scores = worked.undirected().score(worked.PAIRS, method=method).score
    assert list(scores) == worked.close_to(expected)


@pytest.mark.parametrize(("method", "expected"), worked.DIRECTED_SCORES.items())
def test_directed(method, expected):
    scores = worked.directed().score(worked.DIRECTED_PAIRS, method=method).score
    assert list(scores) == worked.close_to(expected)
