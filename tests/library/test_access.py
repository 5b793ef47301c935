import inspect
from threading import Event

import pytest

from doc2dial.core.answer_json import answer_json
from doc2dial.core.document import Span
from doc2dial.core.errors import AccessError, NotFoundError
from doc2dial.core.filters import Filter
from doc2dial.core.viewer import OWNER, Viewer
from doc2dial.library import Library
from tests.support.library import names, on_both

RUTH = Viewer("ruth", collections=frozenset({"default"}))
BOTH = Viewer("ruth", collections=frozenset({"default", "secret"}))
QUESTION = "What is the grace period of the Birch Health Policy?"


@pytest.fixture
def secret(library, folder):
    """Birch's key, once it is in a collection that Ruth was not granted."""
    library.ingest(folder / "birch.md", "secret")
    return library.find("birch.md").key


def calls(key, path):
    """A call of every public method, on a document that the reader must not see."""
    lists = {
        "ask": (QUESTION,),
        "stream": ("Compare the grace periods of all policies",),
        "editions": ([key],),
        "search": ("Birch grace period",),
        **dict.fromkeys(["starters", "documents", "collections", "facts", "fact_table", "conversations"], ()),
        **dict.fromkeys(["relations", "schemas", "count", "warm_up", "facets"], ()),
    }
    named = {
        **dict.fromkeys(["edition", "document", "versions", "previous", "original", "find"], (key,)),
        **{"page_image": (key, 1), "boxes": (key, 1), "diff": (key, key), "converse": ("0" * 32,), "vote": ("0", 1)},
        "narrowed": ([key], Filter(kind="policy")),
    }
    admin = {
        **dict.fromkeys(["failures", "activity", "gaps", "reindex", "check"], ()),
        **dict.fromkeys(["ingest", "watch", "backup", "export_corrections"], (path,)),
        **dict.fromkeys(
            ["remove", "reinstate", "move", "rename", "reset_name", "corrections", "dismiss_failure", "tag"], (key,)
        ),
        **dict.fromkeys(["correct_heading", "remove_heading", "undo_correction"], (key, 1)),
        **{"add_heading": (key, 1, Span(0, 2)), "correct_fact": (key, None, None), "upload": ("a.md", b"a")},
        "seen_by": (OWNER,),
        "keep_tables_filled": (Event(),),
    }
    return lists, named, admin


def called(library, name, arguments):
    keywords = {"move": {"collection": "default"}, "tag": {"add": ["new"]}}.get(name, {})
    result = getattr(library, name)(*arguments, **keywords)
    return list(result) if inspect.isgenerator(result) else result


@on_both
def test_every_method_keeps_a_reader_from_other_collections(library, secret, tmp_path):
    reader = library.seen_by(RUTH)
    lists, named, admin = calls(secret, tmp_path / "anywhere")
    methods = {name for name, _ in inspect.getmembers(Library, inspect.isfunction) if not name.startswith("_")}
    assert methods - {"close", "restore"} == {*lists, *named, *admin}

    for name, arguments in lists.items():
        seen = repr(called(reader, name, arguments)).replace("Birch Health Policy?", "")
        assert "birch.md" not in seen and "45 days" not in seen and "'secret'" not in seen, name
    for name, arguments in named.items():
        with pytest.raises(NotFoundError):
            called(reader, name, arguments)
    for name, arguments in admin.items():
        with pytest.raises(AccessError):
            called(reader, name, arguments)
    with pytest.raises(AccessError):
        _ = reader.accounts
    with pytest.raises(AccessError):
        _ = reader.review
    assert (reader.count(), reader.relations()["grace_period"], reader.documents()[0].origin) == (1, 1, None)


def test_naming_an_unseen_document_is_like_naming_a_missing_one(library, secret):
    reader = library.seen_by(RUTH)
    for within in ([secret], ["birch.md"], ["files/birch.md"]):
        for call in (reader.ask, lambda text, within: reader.search(text, 5, within), lambda _, w: reader.facts((), w)):
            with pytest.raises(NotFoundError, match="There is no document"):
                call(QUESTION, within)
    with pytest.raises(NotFoundError):
        reader.converse().pin(secret)
    with pytest.raises(NotFoundError):
        reader.find("birch.md")
    assert reader.find("alder.md").title == "Alder Health Policy"


def test_a_reader_with_no_grant_sees_nothing(library):
    reader = library.seen_by(Viewer("nobody"))
    assert (names(reader), reader.search("grace"), reader.starters(), reader.ask(QUESTION).results) == ([], [], [], ())


@on_both
def test_conversations_are_their_owners(library):
    chat = library.seen_by(RUTH).converse()
    turn = chat.take_turn(QUESTION)
    for other in (library, library.seen_by(Viewer("sam", collections=RUTH.collections))):
        assert other.conversations() == []
        with pytest.raises(NotFoundError):
            other.converse(chat.id)
        with pytest.raises(NotFoundError):
            other.vote(turn.id, -1)


def test_a_revoked_collection_is_hidden_in_old_conversations(library, secret):
    chat = library.seen_by(BOTH).converse()
    for question in (QUESTION, "What is the grace period of the Alder Health Policy?", "Compare the grace periods"):
        chat.ask(question)
    chat.pin(secret)

    later = library.seen_by(RUTH).converse(chat.id)
    shown = repr([answer_json(turn.answer) for turn in later.turns()])
    assert "Birch" not in shown and "45 days" not in shown
    assert "30 days" in later.turns()[1].answer.reply
    assert later.pinned is None
    assert "45 days" in chat.turns()[0].answer.reply  # it is hidden, not lost


@on_both
def test_a_document_that_an_answer_only_named_is_hidden_too(library, secret):
    chat = library.seen_by(BOTH).converse()
    assert "Birch" in chat.ask("Which documents do you have?").reply
    assert "Birch" not in library.seen_by(RUTH).converse(chat.id).as_text()
    library.remove(secret, purge=True)
    assert "Birch" not in chat.as_text()


def test_a_reader_opens_a_removed_document_only_from_their_own_citation(library):
    key = library.seen_by(RUTH).converse().ask(QUESTION).results[0].key
    sam = library.seen_by(Viewer("sam", collections=RUTH.collections))
    assert "birch.md" in sam.converse().ask("Which documents do you have?").reply
    library.remove(key)
    assert library.seen_by(RUTH).document(key).source == "birch.md"
    with pytest.raises(NotFoundError):
        sam.document(key)


def test_an_upload_does_not_bring_back_its_removed_namesake(empty):
    salaries = b"# Salaries\n\nAda earns 900.\n"
    wrong = empty.upload("notice.md", salaries).key
    empty.remove(wrong)
    empty.remove(empty.upload("notice.md", b"# Holidays\n\nWe close in August.\n").key)
    empty.upload("notice.md", b"# Hours\n\nWe open at nine.\n")
    right = empty.upload("notice.md", b"# Hours\n\nWe open at ten.\n").key
    assert [each.title for each in empty.seen_by(RUTH).versions(right)] == ["Hours", "Hours"]
    with pytest.raises(NotFoundError):
        empty.seen_by(RUTH).document(wrong)
    empty.remove(right)
    assert empty.edition(empty.upload("notice.md", salaries).key).document == empty.edition(wrong).document
