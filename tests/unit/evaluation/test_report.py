import re
import shlex
from html.parser import HTMLParser

import pytest

import lpgraph


class Page(HTMLParser):
    def __init__(self, result, path):
        super().__init__()
        self.tags, self.texts = [], []
        result.report(path)
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join("".join(self.texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def named(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def test_the_page_recommends_draws_and_stands_alone(links, tmp_path):
    result = lpgraph.read(links).evaluate(["jaccard", "adamic_adar"])
    page = Page(result, tmp_path / "report.html")
    assert f"the recommended method {result.best} " in page.text
    assert all(f"{value:.4f}" in page.text for value in result.table.auc)
    assert "nodes60" in page.text.replace(" ", "")
    assert len(page.named("svg")) == 5 and len(page.named("polyline")) == 5 * 4 - 1
    for line in page.named("polyline"):
        points = [tuple(map(float, point.split(","))) for point in line["points"].split()]
        assert points and all(0 < x < 520 and 0 < y < 330 for x, y in points)
    assert not page.named("script") and not any({"src", "href"} & set(each) for _, each in page.tags)


@pytest.mark.parametrize(
    ("methods", "options", "verdict"),
    [
        (["popularity"], {}, "Its lead is beyond the spread"),
        (["katz", "katz(beta=0.0011)"], {"metric": "recall_at_k"}, "Its lead is within the spread"),
        (["adamic_adar"], {"split": "holdout"}, "One split cannot show"),
    ],
)
def test_the_verdict(links, tmp_path, methods, options, verdict):
    assert verdict in Page(lpgraph.read(links).evaluate(methods, **options), tmp_path / "page.html").text


def test_a_network_with_nothing_to_learn(tmp_path):
    result = lpgraph.read([(2 * n, 2 * n + 1) for n in range(20)]).evaluate("jaccard")
    assert "No method beats chance" in Page(result, tmp_path / "page.html").text


def test_a_users_name_stays_text_in_the_page_and_in_the_command(links, tmp_path):
    name = "<script>alert('$(x)')</script>\"&"
    nodes = links.groupby("source").size().rename(name).rename_axis("id").reset_index()
    graph = lpgraph.read(links, nodes=nodes)
    result = graph.evaluate(f"cn_soundarajan_hopcroft(community={name!r})", metric="auc")
    result.best = next(method for method in result.table.method if "script" in method)
    page = Page(result, tmp_path / "page.html")
    assert not page.named("script") and result.best in page.text
    assert shlex.split(re.search(r"lpgraph predict .*?(?= graph\.predict)", page.text)[0])[-1] == result.best


def test_a_missing_folder_is_an_error(links, tmp_path):
    with pytest.raises(lpgraph.InputError, match="cannot write"):
        lpgraph.read(links).evaluate("jaccard").report(tmp_path / "missing" / "page.html")
