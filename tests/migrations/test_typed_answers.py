"""Answers as release 0.1 stored them, written into a library of today and put through the revision."""

from datetime import UTC, datetime

from alembic.migration import MigrationContext
from alembic.operations import Operations

from doc2dial.core.viewer import Viewer
from doc2dial.migrations.versions import r0002_typed_answers
from doc2dial.store.tables.conversations import citations, conversations, turns
from tests.support.library import on_both, policy, section_named, write

BRAND = "Northern Counties Friendly Society"
RUTH = Viewer("ruth", collections=frozenset({"default", "secret"}))


def stored(library, key, reply, **fields):
    """A conversation of one turn, whose first result is this document's grace period."""
    edition, now = library.edition(key), datetime.now(UTC)
    section = section_named(library.document(key), "2.1 Grace period")
    start = section.text.index("30 days")
    place = {"key": key, "section": section.index, "path": section.path, "page": 1}
    result = place | {
        "document": edition.name,
        "title": edition.title,
        "text": section.text,
        "highlight": [start, start + 7],
    }
    answer = {"status": "answered", "reply": reply, "results": [result], "choices": [], "suggestions": [], "table": []}
    turn = {"id": "t", "conversation": "c", "number": 0, "question": "grace?", "status": "answered", "vote": 0}
    with library._access.storage.database.write() as connection:
        connection.execute(
            conversations.insert(), {"id": "c", "owner": "ruth", "title": "x", "start": 0, "updated_at": now}
        )
        connection.execute(turns.insert(), turn | {"answer": answer | {"focus": key} | fields, "asked_at": now})
        connection.execute(citations.insert(), {"turn": "t", "key": key})
        with Operations.context(MigrationContext.configure(connection)):
            r0002_typed_answers.upgrade()
    return library.seen_by(RUTH).converse("c")


@on_both
def test_an_old_answer_gets_its_parts_and_the_talk_goes_on_from_it(library):
    sentence = "You have a grace period of 30 days to pay a late premium."
    reply = f"30 days\n“{sentence}”\nSource: Alder Health Policy › 2.1 Grace period, page 1 [alder.md]\nSee 3."
    chat = stored(library, library.find("alder.md").key, reply)
    answer = chat.turns()[0].answer
    assert (answer.reply, answer.lead, answer.notes[0].text) == (reply, "30 days", "See 3.")
    assert [line.text for line in answer.quotations[0].lines] == [sentence]
    assert "Alder desk" in chat.ask("next").reply


def test_an_old_table_gets_its_rows(library):
    table = [
        [{"text": text, "result": None} for text in ("Document", "What it says", "Where")],
        [{"text": text, "result": 0} for text in ("Alder Health Policy", "30 days", "2.1, page 1")],
        [{"text": text, "result": None} for text in ("Oak Policy", "not stated", "")],
    ]
    chat = stored(library, library.find("alder.md").key, "Grace period: 1 of 2 documents.\n- Alder", table=table)
    answer = chat.turns()[0].answer
    assert answer.message == "Grace period: 1 of 2 documents."
    assert [(row.finding, row.value) for row in answer.rows] == [("stated", "30 days"), ("not_stated", "")]


def test_a_document_that_an_old_answer_named_can_be_hidden_though_its_title_begins_like_another(empty, tmp_path):
    empty.ingest(write(tmp_path / "open/alder.md", policy(f"{BRAND} Alder")))
    empty.ingest(write(tmp_path / "closed/birch.md", policy(f"{BRAND} Birch")), collection="secret")
    chat = stored(empty, empty.find("alder.md").key, f"Not stated in: {BRAND} Birch Health Policy.")
    assert "Birch" in chat.as_text()
    assert "Birch" not in empty.seen_by(Viewer("ruth", collections=frozenset({"default"}))).converse("c").as_text()
