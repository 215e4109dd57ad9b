"""The examples in the verbs' docstrings run."""

import doctest
import importlib

import pytest


@pytest.mark.parametrize("name", ["verbs", "graph", "evaluating"])
def test_examples(name):
    failed, tried = doctest.testmod(importlib.import_module(f"lpgraph.api.{name}"))
    assert tried and not failed
