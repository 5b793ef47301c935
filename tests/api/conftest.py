import shutil

import pytest
from fastapi.testclient import TestClient

from doc2dial import Library
from doc2dial.api.server import create_api
from doc2dial.samples import write_samples

SECRET = "# Zanzibar Merger Agreement\n\n## Governing law\n\nThis Agreement is governed by the laws of Delaware.\n"


@pytest.fixture(scope="package")
def stocked(tmp_path_factory):
    """A folder to copy: two sample policies in `default`, and a contract in `board`."""
    folder = tmp_path_factory.mktemp("api")
    with Library(folder / "library", workers=1) as library:
        library.ingest([path for path in write_samples(folder / "samples") if "health" in path.name])
        library.upload("zanzibar.md", SECRET.encode(), "board", schema="contract")
    return folder / "library"


@pytest.fixture
def library(stocked, tmp_path):
    with Library(shutil.copytree(stocked, tmp_path / "library"), workers=1, limits={"file_megabytes": 3}) as opened:
        yield opened


@pytest.fixture
def client(library):
    return TestClient(create_api(library), "http://127.0.0.1:7860", client=("127.0.0.1", 1), follow_redirects=False)
