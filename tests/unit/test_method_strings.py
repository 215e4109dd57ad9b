"""Method strings, formulas and users' own methods."""

import math
import os
import subprocess
import sys
import time
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core.compiler_lock import global_compiler_lock

import lpgraph
from lpgraph import Formula, InputError
from lpgraph.scoring import method as declarations
from lpgraph.scoring.parameters import Range
from lpgraph.scoring.spec import Spec
from tests import worked


@pytest.fixture
def own_methods(monkeypatch):
    monkeypatch.setattr(declarations, "_declared", dict(declarations.all_methods()))


def test_the_string_form_is_canonical():
    spec = Spec.of(" similar_node_voting(seed=0, max_followers=None, vote='uniform') ", alpha=1)
    assert str(spec) == "similar_node_voting(vote=uniform, alpha=1.0, max_followers=none)"


@given(st.text(max_size=20), st.floats(0.001, 1e12))
def test_any_values_survive_the_string_form(community, delta):
    spec = Spec.of("within_inter_cluster", community=community, delta=delta)
    assert Spec.of(str(spec)) == spec


@given(st.text("jacrd_(),='[]-1.e* \n\0formula", max_size=25))
def test_any_text_is_a_method_or_a_clear_error(text):
    for candidate in (text, f"jaccard({text})", f"formula({text!r})"):
        try:
            spec = Spec.of(candidate)
        except InputError as error:
            assert "\n" not in str(error)
        else:
            assert Spec.of(str(spec)) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jaccard(", "cannot read"),
        ("jaccard(1)", "cannot read"),
        ("lnb_cn(0.5, smoothing=1)", "each parameter once"),
        ("lnb_cn(smoothing=len('ab'))", "smoothing must be"),
        ("lnb_cn(smoothing=0)", "above 0"),
        ("lnb_cn(smothing=1)", "did you mean 'smoothing'"),
        ("jaccard(weighted=true)", "parameter of jaccard 'weighted'"),
        ("similar_node_voting(vote=cosin)", "did you mean 'cosine'"),
        ("formula", "needs its parameter text"),
        ("formula('1 / kz')", "inside sum"),
        ("formula('sum(c)')", "inside a sum"),
        ("formula('sum(1 / deg)')", "quantity 'deg'"),
        ("formula('log(c)')", "function 'log'"),
        ("formula('min(c)')", "2 argument"),
        ("formula('c ^ 2')", "not allowed"),
        ("formula('kx.real')", "not allowed"),
        ("formula('c) RETURN 1 //')", "cannot read the formula"),
        ("formula('sum(within)')", "needs community"),
        ("formula('ky', directed=true)", "not ky"),
        (f"formula('{'-' * 40}c')", "nest at most"),
        (f"formula('{'c' * 600}')", "500 characters"),
        ("jaccard(" + "(" * 5000, "4,000 characters"),
    ],
)
def test_a_bad_string_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        Spec.of(text)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("c / 0", 0),
        ("ln(c - 3) + sqrt(-c) + log2(-1) + log1p(-1) + 0 ** -1", 0),
        ("exp(1000 * c)", 0),
        ("sum(exp(1000 * kz))", 0),
        ("sum(0 * kz)", 0),
        ("abs(kx - ky) + max(tx, 1) ** 2 + m / n - kbar", 1 + 4 + 13 / 8 - 13 / 4),
        ("sum(1 / sqrt(kz))", 3**-0.5 + 5**-0.5 + 4**-0.5),
        ("sum(exp(-gz))", 2 / math.e + math.e**-2),
    ],
)
def test_formulas_stay_finite(text, score):
    graph, method = worked.undirected(), f"formula({text!r})"
    assert graph.score([(1, 5)], method=method).score[0] == pytest.approx(score)
    assert graph.predict(1, among=5, method=method).score[0] == pytest.approx(score)


@pytest.mark.parametrize(
    ("text", "symmetric"),
    [("c / (ky + kx)", True), ("sum(wxz + wzy)", True), ("c / ky", False), ("kx - ky", False)],
)
def test_symmetry_is_read_from_the_formula(text, symmetric):
    assert Formula(text).symmetric == symmetric


def test_a_declared_formula_is_a_method(own_methods):
    @lpgraph.method(reference="our own")
    def damped(power: float = 0.5) -> Formula:
        """Damped."""
        return Formula("sum(1 / kz ** power)", power=power)

    assert worked.undirected().score([(6, 8)], method="damped(power=1)").score[0] == pytest.approx(1 / 3)
    assert lpgraph.methods().set_index("name").engines["damped"] == "cypher, worker"


def test_a_parameter_may_be_annotated_by_a_type_alias(own_methods):
    type Power = Annotated[float, Range(above=0)]

    @lpgraph.method()
    def damped(power: Power | None = 0.5) -> Formula:
        return Formula("sum(1 / kz ** power)", power=power)

    assert worked.undirected().score([(6, 8)], method="damped(power=1)").score[0] == pytest.approx(1 / 3)
    with pytest.raises(InputError, match="power must be a finite number, above 0"):
        worked.undirected().score([(6, 8)], method="damped(power=-1)")


def test_a_declared_scorer_needs_only_pairs(own_methods):
    class Nearness(lpgraph.Scorer):
        def pairs(self, sources, targets):
            return -np.abs(sources - targets).astype(float)

    @lpgraph.method()
    def nearness(graph) -> lpgraph.Scorer:
        return Nearness(graph)

    assert list(worked.undirected().predict(8, method="nearness", top_k=2).target) == [6, 5]


def test_an_estimate_leaves_out_compiling(own_methods):
    class Compiled(lpgraph.Scorer):
        def pairs(self, sources, targets):
            with global_compiler_lock:
                time.sleep(0.5)
            return np.ones(len(sources))

    @lpgraph.method()
    def slow_to_compile(graph) -> lpgraph.Scorer:
        return Compiled(graph)

    assert worked.undirected().predict(method="slow_to_compile", dry_run=True).seconds[0] < 1


def test_a_built_in_name_cannot_be_taken(own_methods):
    def jaccard() -> Formula:
        return Formula("c")

    with pytest.raises(InputError, match="already declares"):
        lpgraph.method()(jaccard)


def test_an_installed_package_adds_methods(tmp_path):
    source = "import lpgraph\n@lpgraph.method()\ndef twice():\n    return lpgraph.Formula('2 * c')\n"
    (tmp_path / "ours.py").write_text(source)
    (record := tmp_path / "ours-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: ours\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[lpgraph.methods]\nours = ours\n")
    code = "import lpgraph; print(lpgraph.read([(1, 2), (2, 3)]).predict(1, method='twice').score[0])"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == "2.0"
