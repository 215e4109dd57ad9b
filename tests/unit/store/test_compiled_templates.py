from lpgraph.store import queries


def in_new_environment(folder, monkeypatch):
    monkeypatch.setattr(queries, "COMPILED_FOLDER", folder)
    return queries._templates.__wrapped__().get_template("store/catalog/networks.cypher").render()


def test_a_kept_template_gives_the_same_query(tmp_path, monkeypatch):
    first = in_new_environment(tmp_path, monkeypatch)
    assert len(list(tmp_path.iterdir())) == 1
    assert in_new_environment(tmp_path, monkeypatch) == first


def test_queries_need_no_folder_to_write_in(tmp_path, monkeypatch):
    assert "MATCH" in in_new_environment(tmp_path / "absent", monkeypatch)
