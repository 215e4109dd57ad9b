from datetime import date, timedelta

import numpy as np
import pytest

from lpgraph.core.errors import InputError
from lpgraph.store.definition import Definition

PEOPLE = {"label": "Person", "relationship": "KNOWS"}


def test_spellings_of_one_definition_are_equal():
    one = Definition.of(
        label="Person",
        relationship=["B", "A", "A"],
        time="at",
        half_life="2d",
        as_of="2024-01-01",
        where={"x": [False, None], "a": np.int64(1)},
        within=None,
    )
    other = Definition.of(
        label="Person",
        relationship=("A", "B"),
        key="id",
        time="at",
        half_life=timedelta(hours=48),
        as_of=date(2024, 1, 1),
        where={"a": [1], "x": {None, False}},
    )
    assert one == other == Definition.from_json(one.to_json())
    assert hash(one) == hash(other)


def test_a_filter_on_true_is_not_a_filter_on_one():
    assert Definition.of(**PEOPLE, where={"x": True}) != Definition.of(**PEOPLE, where={"x": 1})


def test_the_epoch_survives_as_a_time():
    assert Definition.from_json(Definition.of(**PEOPLE, time="at", as_of=0).to_json()).as_of == 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"exclude_type": "BLOCKS"}, "did you mean 'exclude_types'"),
        ({"relationship": []}, "needs a label and a relationship"),
        ({"label": "A\\u0060B"}, "no backslash"),
        ({"key": 7}, "cannot be a name"),
        ({"directed": "no"}, "True or False"),
        ({"where": "deleted = false"}, "maps properties to values"),
        ({"where": {"x": []}}, "allows no value of 'x'"),
        ({"where": {"x": {"gt": 3}}}, "a value in where"),
        ({"where": {"x": float("nan")}}, "finite number"),
        ({"exclude_types": ["KNOWS"]}, "both relationship and exclude_types"),
        ({"target_key": "sku"}, "needs target_label"),
        ({"target_label": "Person"}, "another label"),
        ({"through": "Paper", "directed": True}, "undirected"),
        ({"half_life": "30d"}, "need time"),
        ({"time": "at", "half_life": "soon"}, "positive duration"),
    ],
)
def test_a_bad_field_is_named(fields, message):
    with pytest.raises(InputError, match=message):
        Definition.of(**PEOPLE | fields)
