from dataclasses import replace

import pytest

from doc2dial.core.answer import Message
from doc2dial.core.errors import InputError, LibraryError, LimitError, NotFoundError
from doc2dial.library import Library
from doc2dial.samples import write_samples
from doc2dial.store import conversations
from tests.support.library import on_both, policy, write


@on_both
def test_a_conversation_follows_up_reopens_exports_and_is_deleted(library):
    chat = library.converse()
    assert library.conversations() == []
    chat.ask("How are refunds sent under the Birch Health Policy?")
    answer = chat.ask("What about the grace period?")
    assert "45 days" in answer.reply

    with Library(library.settings) as later:
        (thread,) = later.conversations()
        again = later.converse(thread.id)
        assert thread.title.startswith("How are refunds")
        assert again.turns()[1].answer == answer
        assert again.focus == later.find("birch.md").key
        assert again.as_json()["turns"][1]["results"][0]["document"] == "birch.md"
        assert answer.results[0].text in again.as_text()
        again.delete()
    assert library.conversations() == []
    with pytest.raises(NotFoundError):
        chat.ask("And the exclusions?")


def test_a_pin_follows_its_document_into_a_new_version(library, folder):
    chat = library.converse()
    chat.pin(library.find("alder.md").key)
    old = chat.ask("What is the grace period?").results[0]
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))

    assert "60 days" in chat.ask("What is the grace period?").reply
    assert "30 days" in library.document(old.key).sections[old.section].text
    chat.clear_focus()
    assert (chat.pinned, chat.focus, len(chat.turns())) == (None, None, 2)
    assert chat.ask("What is the grace period?") == library.ask("What is the grace period?")


@on_both
def test_an_admin_sees_what_went_unanswered_or_was_voted_down(library):
    chat = library.converse()
    turns = [chat.take_turn(f"What is the grace period of the {name} Health Policy?") for name in ("Alder", "Birch")]
    library.vote(turns[0].id, 1)
    library.vote(turns[1].id, -1)
    nobody = library.seen_by(replace(library.viewer, name="sam", admin=False))
    nobody.converse().ask("Are volcanoes \x00 covered \ud800?")

    assert [turn.question for turn in library.gaps()] == ["Are volcanoes \ufffd covered \ufffd?", turns[1].question]
    assert [turn.vote for turn in chat.turns()] == [1, -1]


def test_questions_that_cannot_be_asked(library):
    for question in (" ", [], [Message("assistant", "Hello")]):
        with pytest.raises(InputError):
            library.ask(question)
    with pytest.raises(LimitError):
        library.converse().ask("why " * 2000)
    assert library.conversations() == []


def test_an_answer_from_a_pdf_has_its_page_and_boxes(empty, tmp_path):
    empty.ingest([path for path in write_samples(tmp_path / "samples") if "larkspur" in path.name])
    cited = empty.ask("What is the grace period?").results[0]
    boxes = empty.boxes(cited.key, cited.section, cited.highlight)

    assert {box.page for box in boxes} == {cited.page}
    assert empty.boxes(cited.key, cited.section, in_heading=True)[0].top < boxes[0].top
    assert empty.page_image(cited.key, cited.page, 1).width >= boxes[0].right
    with pytest.raises(NotFoundError):
        empty.page_image(cited.key, 99)


def test_the_talk_stays_in_its_document_when_a_new_version_arrives(library, folder):
    chat = library.converse()
    chat.ask("How are refunds sent under the Alder Health Policy?")
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    assert "60 days" in chat.ask("What is the grace period?").reply


def test_conversations_are_renamed_and_found_by_their_titles_and_questions(library):
    first, second = library.converse(), library.converse()
    for chat, topic in ((first, "refunds"), (second, "surgery")):
        chat.ask("hello")
        chat.ask(f"Alder Health Policy: {topic}?")
    first.rename("  My   claim ")
    assert [each.title for each in library.conversations(search="CLAIM refunds")] == ["My claim"]
    assert [each.id for each in library.conversations(search="surgery")] == [second.id]
    with pytest.raises(InputError, match="title"):
        first.rename(" ")


def test_a_turn_that_cannot_be_stored_is_still_answered(library, monkeypatch, caplog):
    def full(*_):
        raise LibraryError("The disk is full.")

    chat = library.converse()
    with monkeypatch.context() as patch:
        patch.setattr(conversations, "add_turn", full)
        assert "30 days" in chat.ask("What is the grace period of the Alder Health Policy?").reply
        assert "Alder desk" in chat.ask("How are refunds sent?").results[0].text
    assert "could not be stored" in caplog.text and not chat.stored

    chat.ask("What is not covered?")
    assert [turn.number for turn in library.converse(chat.id).turns()] == [0, 1, 2]
    assert len(chat.turns()) == 3 and "grace period" in chat.title


def test_a_transcript_has_no_control_characters(library):
    chat = library.converse()
    chat.ask("hello \x1b[2J")
    assert "hello [2J" in chat.as_text()
