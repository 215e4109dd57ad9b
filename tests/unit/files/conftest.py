import pytest

from lpgraph.files.read import read_dataset


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Save text or bytes, and give the path."""
    folder = tmp_path_factory.mktemp("files")

    def save(content, name="links"):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def read(saved):
    return lambda content, **options: read_dataset(saved(content), **options)


@pytest.fixture(scope="session")
def rows(read):
    """The links that some content gives, as tuples."""
    return lambda content, **options: list(read(content, **options).links.itertuples(index=False, name=None))
