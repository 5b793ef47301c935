import json
import re

import pytest

from doc2dial.core.document import Fact, Span
from doc2dial.core.errors import LibraryError
from doc2dial.core.viewer import Viewer
from doc2dial.store import conversations
from doc2dial.ui.events import Visit
from tests.support.library import policy
from tests.support.page import PASSWORD, SECRET, Caller

SECRETS = re.compile(r"Zanzibar|laws of Delaware|>Delaware<|board|\btorn", re.IGNORECASE)
# What each event is sent. The capitals stand for things that the reader must not see.
LISTS = {
    "bar": {},
    "chat_frame": {},
    "library_frame": {},
    "choose_document": {},
    "conversations": {},
    "documents": {},
    "facts": {"relations": "governing_law"},
    "search": {"search": "merger"},
    "starters": {},
    "progress": {"ticket": "1"},
    **{event: {} for event in ("filter_form", "narrow_form", "table_form", "tables")},
}
CELL = {"table": "TABLE", "column": "COLUMN", "key": "KEY"}
NAMING = {
    "reopen": {"conversation": "CONVERSATION"},
    "ask": {"conversation": "CONVERSATION", "question": "Which law?"},
    "clear_focus": {"conversation": "CONVERSATION"},
    "rename_conversation_form": {"conversation": "CONVERSATION"},
    "rename_conversation": {"conversation": "CONVERSATION", "title": "Mine"},
    "name_form": {"key": "KEY"},
    "move_form": {"keys": ["KEY"]},
    "checked_answer_form": {"question": "Which law?", "key": "KEY", "section": 1},
    "delete_conversation": {"conversation": "CONVERSATION"},
    "vote": {"turn": "TURN", "value": 1},
    "pin": {"key": "KEY"},
    "evidence": {"key": "KEY", "section": 1},
    "branch": {"key": "KEY"},
    "open_document": {"key": "KEY"},
    "details": {"key": "KEY"},
    "changes": {"key": "KEY"},
    "heading_form": {"key": "KEY", "section": 1},
    "new_heading_form": {"key": "KEY", "section": 1},
    "fact_form": {"key": "KEY", "section": 1},
    "narrow": {"conversation": "CONVERSATION"},
    **{event: {"keys": ["KEY"]} for event in ("tag_form", "rows_form")},
    "add_rows": {"keys": ["KEY"], "title": "Mine"},
    **dict.fromkeys(("cell_bar", "undo_cell", "correct_cell", "approve_cell"), CELL),
    "cell_form": CELL | {"section": 1},
    **{event: {"table": "TABLE"} for event in ("column_form", "refill_table")},
    "save_table": {"table": "TABLE", "title": "Mine", "rows": "chosen"},
    "add_columns": {"table": "TABLE", "questions": "Why?"},
    "column_settings": {"table": "TABLE", "column": "COLUMN"},
    "save_column": {"table": "TABLE", "column": "COLUMN", "position": 1},
    "remove_row": {"table": "TABLE", "key": "KEY"},
    "remove_column": {"table": "TABLE", "column": "COLUMN"},
    "delete_table": {"table": "TABLE"},
}
ADMINS = {
    "gaps": {},
    "dismiss_failure": {"failure": 1},
    **{event: {"keys": ["KEY"]} for event in ("reindex", "remove_documents", "restore_documents")},
    "move_documents": {"keys": ["KEY"], "collection": "default"},
    "rename_document": {"key": "KEY", "name": "Mine", "aliases": "", "publisher": "", "date": ""},
    "tag_documents": {"keys": ["KEY"], "add": "mine"},
    "reset_name": {"key": "KEY"},
    "dismiss_question": {"turn": "TURN"},
    "save_checked_answer": {"question": "Which law?", "key": "KEY", "section": 1, "start": 0, "end": 4},
    "withdraw_answer": {"answer": 1},
    **{event: {} for event in ("activity", "people", "user_form")},
    **{event: {"name": "ada"} for event in ("remove_user", "token_form")},
    **{event: {"name": "ada", "label": "default"} for event in ("make_token", "revoke_token")},
    "add_user": {"name": "eve", "password": PASSWORD, "role": "admin"},
    "save_user": {"name": "rita", "role": "admin"},
    "save_heading": {"key": "KEY", "section": 1, "title": "Law", "level": 1},
    "remove_heading": {"key": "KEY", "section": 1},
    "add_heading": {"key": "KEY", "section": 1, "words": "This", "at": 0, "level": 1},
    "save_fact": {"key": "KEY", "section": 1, "relation": "party", "words": "This", "at": 0},
    "remove_fact": {"key": "KEY", "fact": 0},
    "undo_correction": {"key": "KEY", "section": 1, "correction": 1},
}


def filled(fields, **values):
    def one(value):
        return [one(each) for each in value] if isinstance(value, list) else values.get(value, value)

    return {name: one(value) for name, value in fields.items()}


def ask_about(call, key):
    return call("ask", question="What is the governing law?", conversation=call("pin", key=key)["conversation"])


def test_no_event_shows_or_changes_what_a_reader_may_not(library, client):
    library.upload("zanzibar.md", SECRET.replace("Delaware", "Ohio").encode(), "board", schema="contract")
    hidden = library.upload("zanzibar.md", SECRET.encode(), "board", schema="contract").key
    granted = library.upload(
        "open.md", SECRET.replace("Zanzibar", "Open").replace("Delaware", "Utah").encode(), "default"
    ).key
    library.upload("torn.pdf", b"torn", "board")
    callers = {}
    for name, admin in (("rita", False), ("ada", True)):
        library.accounts.add(name, PASSWORD, admin, ["default"])
        callers[name] = Caller(client, {"Authorization": f"Bearer {library.accounts.new_token(name)}"})
    reader, admin = callers.values()
    chat = library.seen_by(library.accounts.user("ada")).converse()
    secret = {"KEY": hidden, "CONVERSATION": chat.id, "TURN": chat.take_turn("Which law governs Zanzibar?").id}
    library.tag(hidden, add=["Zanzibar"])
    table = library.tables.create("Zanzibar", [hidden], ["Which law governs it?"])
    secret |= {"TABLE": table.id, "COLUMN": table.fill().columns[0].id}
    before = library.documents(), chat.turns(), library.failures()
    assert {*LISTS, *NAMING, *ADMINS} == set(reader.events)

    for event, fields in LISTS.items():
        reply = reader(event, **fields)
        assert "error" not in reply and not SECRETS.search(json.dumps(reply).replace("keyboard", "")), event
    for event, fields in (NAMING | ADMINS).items():
        reply = reader(event, **filled(fields, **secret))
        assert list(reply) == ["error"] and re.match("There is no|Only an admin", reply["error"]), event
    for event, fields in ADMINS.items():
        assert reader(event, **filled(fields, KEY=granted)) in (
            {"error": "Only an admin may do this."},
            *([{"error": "That fact is no longer there. Reload the page."}] if event == "remove_fact" else []),
        )
    assert not SECRETS.search(json.dumps([reader("reopen"), reader("ask", question="Which law governs the merger?")]))
    assert (library.documents(), chat.turns(), library.failures()) == before

    for event in ("choose_document", "conversations", "documents", "facts", "filter_form", "tables"):
        assert SECRETS.search(json.dumps(admin(event, **LISTS[event]))), event
    for event, fields in sorted(NAMING.items(), key=lambda pair: pair[0] == "delete_conversation"):
        assert "error" not in admin(event, **filled(fields, **secret)), event
    reader.headers = None
    assert {reader.post(event, {}).status_code for event in reader.events} == {401}


def test_a_revoked_document_leaves_the_readers_old_conversation(library, client):
    key = library.upload("zanzibar.md", SECRET.encode(), "board").key
    library.accounts.add("rita", PASSWORD, collections=["default", "board"])
    call = Caller(client, {"Authorization": f"Bearer {library.accounts.new_token('rita')}"})
    asked = ask_about(call, key)
    assert "Delaware" in asked["evidence"]
    library.accounts.revoke("rita", ["board"])
    reply = call("reopen", conversation=asked["conversation"])
    assert "error" not in reply and "Delaware" not in json.dumps(reply)


def test_an_old_conversation_opens_the_version_that_it_cited(library, client):
    call = Caller(client)
    conversation = ask_about(call, library.upload("zanzibar.md", SECRET.encode()).key)["conversation"]
    library.upload("zanzibar.md", SECRET.replace("Delaware", "Ohio").encode())
    evidence = call("reopen", conversation=conversation)["evidence"]
    assert "Delaware" in evidence and "Since updated" in evidence


def test_a_second_question_is_answered_on_a_full_disk(client, monkeypatch):
    def full(*_):
        raise LibraryError("The disk is full.")

    monkeypatch.setattr(conversations, "add_turn", full)
    call = Caller(client)
    first = call("ask", question="hello")
    assert "turn" in call("ask", question="hello", conversation=first["conversation"])


def test_bad_input_gets_a_message(library, client):
    call, key = Caller(client), library.documents()[0].key
    for event, fields, message in [
        ("ask", {"question": " "}, "empty"),
        ("ask", {"question": "x" * 4001}, "limit of 4000"),
        ("evidence", {"key": key, "section": 9999}, "no section"),
        ("evidence", {"key": "one", "section": 0}, "did not understand"),
        ("documents", {"offset": -1}, "did not understand"),
        ("documents", [], "did not understand"),
        ("facts", {"relations": "colour"}, "no kind of fact"),
        ("save_fact", {"key": key, "section": 0, "relation": "party", "words": "absent (", "at": 0}, "not in this"),
    ]:
        assert message in call.post(event, fields).json()["error"]


def test_a_correction_takes_the_selected_occurrence_and_works_out_its_value(library, client):
    call, text = Caller(client), "# Terms\n\n## Time\n\nPay in two weeks.\n\nLate fees\n\nComplain in two weeks.\n"
    key = library.upload("terms.md", text.encode(), schema="none").key
    key = call("save_fact", key=key, section=1, relation="grace_period", words="two  weeks", at=38)["key"]
    document = library.document(key)
    (fact,) = document.facts
    assert (fact.words(document.sections[1], fact.clause), fact.value) == ("Complain in two weeks.", "2 weeks")

    key = call("add_heading", key=key, section=1, words="Late fees", at=0, level=2)["key"]
    assert library.document(key).sections[2].path == ("Time", "Late fees")
    key = call("remove_fact", key=key, fact=0)["key"]
    document = library.document(call("remove_heading", key=key, section=2)["key"])
    assert (len(document.sections), document.facts) == (2, ())


def test_the_text_shows_even_if_the_original_is_lost(library, client):
    key = library.find("larkspur-essential-health.pdf").key
    library.original(key).unlink()
    assert "<mark>" in Caller(client)("evidence", key=key, section=0, start=1, end=5)["evidence"]


def test_gradio_keeps_and_serves_no_files_and_reports_to_nobody(library, client, monkeypatch):
    async def fetched(url, request):
        return "fetched"

    monkeypatch.setattr("gradio.routes.secure_url_stream_response", fetched)
    for method in ("GET", "HEAD"):
        assert client.request(method, "/gradio_api/file=http://127.0.0.1:7860/api/health").status_code == 403
    original = library.original(library.documents()[0].key)
    assert client.get(f"/gradio_api/file={original}").status_code == 403
    config = client.get("/config").json()
    assert not config["analytics_enabled"] and not config["run_history"] and config["dependencies"] == []
    assert client.post("/gradio_api/upload", files={"files": ("a.txt", b"text")}).status_code == 413


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_progress_is_told_to_its_viewer_while_it_lasts(library):
    progress = {}
    ada, rita = (Visit(library.seen_by(Viewer(name)), "en", progress) for name in ("ada", "rita"))
    with ada.reporting("1") as tell:
        tell("half")
        assert (ada.reported("1"), rita.reported("1")) == ("half", None)
    assert progress == {}


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_a_value_that_stands_in_a_heading_is_marked_there(library, client):
    key = library.upload(
        "terms.md", b"# Terms\n\n## Grace period of 30 days\n\nPay late at no cost.\n", schema="none"
    ).key
    key = library.correct_fact(
        key, None, Fact("", "grace_period", 1, Span(16, 23), Span(0, 23), "30 days", in_heading=True)
    )
    evidence = Caller(client)("evidence", key=key, section=1, start=0, end=8, stated="30 days")["evidence"]
    assert re.findall("<mark>(.*?)</mark>", evidence) == ["30 days"]


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_a_search_marks_chinese_words_and_not_their_characters_elsewhere(library, client):
    library.upload("a.md", "# 条款\n\n## 退保\n\n合同有十日的犹豫期。在此期间可以退保。\n".encode())
    found = Caller(client)("search", search="犹豫期")["parts"]["list"]
    assert "".join(re.findall("<mark>(.*?)</mark>", found)) == "犹豫期"


@pytest.mark.parametrize("library", ["empty"], indirect=True)
def test_the_form_of_a_fact_quotes_its_clause_whichever_section_is_open(library, client):
    key = library.upload("alder.md", policy("Alder").encode()).key
    number = [each.relation for each in library.document(key).facts].index("grace_period")
    assert "to pay a late premium" in Caller(client)("fact_form", key=key, section=0, fact=number)["dialog"]
