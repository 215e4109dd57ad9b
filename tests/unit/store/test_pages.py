import pytest

from lpgraph.store.failures import TransactionMemoryError
from lpgraph.store.pages import read_pages


def reader(most):
    def read(low, high):
        if high - low > most:
            raise TransactionMemoryError("too large")
        return list(range(low, high))

    return read


@pytest.mark.parametrize("most", [1, 3, 100])
@pytest.mark.parametrize("span", [range(0), range(5, 6), range(3, 50)])
def test_pages_cover_the_span_in_order_however_they_are_split(span, most):
    assert [row for page in read_pages(reader(most), span, 10) for row in page] == list(span)


def test_one_row_that_does_not_fit_is_an_error():
    with pytest.raises(TransactionMemoryError):
        list(read_pages(reader(0), range(20), 10))
