import pytest

from support import Builder, gfxgen


@pytest.fixture(scope="session")
def headers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("headers")
    gfxgen("generate", "-o", folder)
    return folder


@pytest.fixture
def build(headers, tmp_path):
    return Builder(headers, tmp_path)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
