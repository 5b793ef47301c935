import pytest

from doc2dial.dialogue import searching
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from doc2dial.samples import write_samples
from tests.support.corpus import Talk, corpus_of, evidence_by_words


@pytest.fixture(autouse=True, scope="module")
def _retrieval_by_words():
    """These tests are of the dialogue's logic, which must not depend on how well the models rank."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(searching, "find_evidence", evidence_by_words)
        yield


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """The sample library, read from its PDFs."""
    folder = tmp_path_factory.mktemp("samples")
    return corpus_of([extract(path.name, path.read_bytes(), Recipe()) for path in write_samples(folder)], folder)


@pytest.fixture
def talk(samples):
    return Talk(samples)
