"""A library that an earlier release stored opens whole. The archives come from store_library.py and never change."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData

from doc2dial.core.errors import NotFoundError
from doc2dial.core.settings import load_settings
from doc2dial.core.viewer import UNASSIGNED
from doc2dial.library import Library
from doc2dial.store import revisions
from doc2dial.store.database import Database, url_of
from doc2dial.store.opening import DATABASE_FILE, database_of
from doc2dial.store.tables import REVISION_TABLE
from tests.migrations.store_library import PASSWORD, POLICY, shown
from tests.support.library import changes, grace, on_both, write

ARCHIVES = sorted(Path(__file__).parent.glob("stored-*.zip"))


def move_origins(file, old, new):
    with closing(sqlite3.connect(file)) as connection, connection:
        for document, origin in connection.execute("SELECT id, origin FROM documents WHERE origin NOT NULL").fetchall():
            moved = origin.replace(os.fsencode(old), os.fsencode(new))
            connection.execute("UPDATE documents SET origin = ? WHERE id = ?", (moved, document))


def copy_without_upgrading(source, target):
    with closing(source), closing(target), source.read() as reading, target.write() as writing:
        revisions.upgrade(writing, source.revision())
        tables = MetaData()
        tables.reflect(reading)
        copies = MetaData()
        copies.reflect(writing)
        for table in tables.sorted_tables:
            if table.name != REVISION_TABLE and (rows := reading.execute(table.select()).mappings().all()):
                writing.execute(copies.tables[table.name].insert(), [dict(row) for row in rows])


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def before(request, tmp_path):
    """What the release showed of its library, which is now in `tmp_path` with its files."""
    shutil.unpack_archive(request.param, tmp_path)
    found = json.loads((tmp_path / "shown.json").read_text())
    move_origins(tmp_path / "library" / DATABASE_FILE, found["root"], tmp_path.resolve())
    return found


@pytest.fixture
def old(before, tmp_path, database):
    settings = load_settings(tmp_path / "library", database=database, workers=0)
    if database:
        copy_without_upgrading(Database(url_of(settings.library / DATABASE_FILE)), database_of(settings))
    with Library(settings) as library:
        yield library


def turns(conversations):
    return {
        name: [
            (turn["id"], turn["question"], turn["reply"], turn["vote"], [each["text"] for each in turn["results"]])
            for conversation in owned
            for turn in conversation["turns"]
        ]
        for name, owned in conversations.items()
    }


def assert_conversations_and_corrections_are_kept(library, before):
    now = turns(shown(library)["conversations"])
    assert all(set(map(repr, was)) <= set(map(repr, now[name])) for name, was in turns(before["conversations"]).items())
    bob = library.seen_by(library.accounts.user("bob"))
    chat = bob.converse(before["conversations"]["bob"][0]["id"])
    cited = chat.turns()[0].answer.results[0]
    assert "30 days" in cited.text and bob.document(cited.key).sections[cited.section].text == cited.text
    alder = library.find("alder.md")
    assert chat.pinned == alder.key
    assert library.document(alder.key).sections[1].heading == "Hospitals"
    assert "three months" in {each.fact.value for each in library.facts(["waiting_period"])}
    assert {each.author for each in library.corrections(alder.key)} == {"ada"}


@on_both
def test_everything_is_there_before_a_reindex(old, before):
    now = json.loads(json.dumps(shown(old)))
    for part in ("documents", "sections", "facts"):
        assert now[part] == before[part]
    assert_conversations_and_corrections_are_kept(old, before)
    assert [each.name for each in old.failures()] == ["broken.pdf"]
    cedar = old.find("cedar.pdf").key
    assert old.boxes(cedar, len(old.document(cedar).sections) - 1)
    assert old.check().problems == []


@on_both
def test_passwords_tokens_and_grants_hold(old, before):
    assert old.accounts.holder(old.accounts.log_in("ada", PASSWORD, "here")).admin
    bob = old.seen_by(old.accounts.holder(before["token"]))
    assert [each.name for each in bob.documents()] == ["alder.md", "cedar.pdf", "elm.md"]
    with pytest.raises(NotFoundError):
        bob.document(old.find("leave.md").key)


@on_both
def test_it_answers_and_takes_files_before_a_reindex_and_after(old, before, tmp_path):
    assert "60 days" in grace(old, "Alder")
    assert old.search("带薪年假")[0].document == "leave.md"
    write(tmp_path / "files/public/alder.md", POLICY.format(75))
    write(tmp_path / "files/hr/2024/travel.md", "# Travel\n\n## Trains\n\nStaff travel by train in second class.\n")
    report = changes(old.ingest(tmp_path / "files"))
    assert (report["alder.md"], report["cedar.pdf"], report["oak.md"]) == ("changed", "unchanged", "removed")
    assert old.find("travel.md").collection == UNASSIGNED  # that release did not remember folders' collections
    assert "75 days" in grace(old, "Alder")
    assert old.check().problems == []

    assert not old.reindex().failures
    assert old._access.corpus().embedder is not None
    assert "75 days" in grace(old, "Alder")
    assert [each.version for each in old.versions(old.find("alder.md").key)] == [1, 2, 3]
    assert_conversations_and_corrections_are_kept(old, before)
    assert old.check().problems == []
