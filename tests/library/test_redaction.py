from doc2dial.core.answer_json import answer_json
from doc2dial.core.viewer import Viewer
from tests.support.library import policy, write

BRAND = "Northern Counties Friendly Society"
BOTH = Viewer("ruth", collections=frozenset({"default", "secret"}))
REVOKED = Viewer("ruth", collections=frozenset({"default"}))


def shown(library, chat):
    later = library.seen_by(REVOKED).converse(chat.id)
    return later, repr([answer_json(turn.answer) for turn in later.turns()]) + later.as_text()


def stocked(library, tmp_path):
    library.ingest(write(tmp_path / "open/alder.md", policy(f"{BRAND} Alder", 30)))
    library.ingest(write(tmp_path / "closed/birch.md", policy(f"{BRAND} Birch", 45)), collection="secret")
    return library.seen_by(BOTH).converse()


def test_a_revoked_document_is_hidden_though_a_permitted_title_begins_alike(empty, tmp_path):
    chat = stocked(empty, tmp_path)
    for question in (
        "What is the grace period?",
        "Alder",
        "hello",
        "Which policies have a grace period under 40 days?",
    ):
        chat.ask(question)
    assert "Birch" in chat.as_text()
    assert "Birch" not in shown(empty, chat)[1]


def test_a_comparison_keeps_the_rows_that_may_be_seen_and_the_talk_goes_on(empty, tmp_path):
    chat = stocked(empty, tmp_path)
    chat.ask("Compare the grace periods of Birch and Alder")
    later, text = shown(empty, chat)
    answer = later.turns()[0].answer
    assert [(row.value, answer.results[row.result].document) for row in answer.rows] == [("30 days", "alder.md")]
    assert "45 days" not in text + repr(later.ask("and refunds?"))
