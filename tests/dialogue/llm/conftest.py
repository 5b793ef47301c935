import pytest

from doc2dial.dialogue.llm import consult
from tests.support.corpus import evidence_by_words
from tests.support.endpoint import server  # noqa: F401


@pytest.fixture(autouse=True)
def _search_by_words(monkeypatch):
    monkeypatch.setattr(consult, "search", lambda *arguments: evidence_by_words(*arguments[:4]).matches)
