"""What the live queries take for granted about a formula, when they skip guards and bound degrees."""

import pytest

from lpgraph.scoring.formula import Formula
from lpgraph.store.live.printer import to_cypher
from lpgraph.store.live.trend import is_positive, trend


@pytest.mark.parametrize(
    ("text", "positive", "direction"),
    [
        ("c / (kx + ky - c)", True, -1),
        ("sum(1 / kz) / sqrt(kx * ky)", True, -1),
        ("c / max(ky, kbar)", True, -1),
        ("kx + ky - c", True, 1),
        ("1 / (1 / ky)", True, 1),
        ("c / kx", True, 0),
        ("ky / (ky + 1)", True, None),
        ("sum(1 / ky)", True, None),
        ("c / (ky - c)", False, None),
        ("c / (kx + ky - c - c)", False, None),
        ("(kx - 3) / ky", False, None),
        ("ky ** 2", False, None),
    ],
)
def test_sign_and_trend(text, positive, direction):
    tree = Formula(text).tree
    assert (is_positive(tree), trend(tree)) == (positive, direction)


def test_nested_guards_do_not_multiply_the_text():
    assert len(to_cypher(Formula("log1p(" * 11 + "kx" + ")" * 11).tree, {}, reached=True)) < 5000
