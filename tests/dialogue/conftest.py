import pytest

from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from doc2dial.samples import write_samples
from tests.support.corpus import Talk, corpus_of


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """The sample library, read from its PDFs."""
    folder = tmp_path_factory.mktemp("samples")
    return corpus_of([extract(path.name, path.read_bytes(), Recipe()) for path in write_samples(folder)], folder)


@pytest.fixture
def talk(samples):
    return Talk(samples)
