"""The titles that a library shows, its series of editions, and an admin's changes to names."""

import json

import pytest
from sqlalchemy import null
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.errors import AccessError, InputError, NotFoundError
from doc2dial.core.report import Stage
from doc2dial.core.viewer import Viewer
from doc2dial.library import Library
from doc2dial.store.tables.documents import extractions
from doc2dial.store.tables.names import names
from tests.support.library import policy, write


def titles(library):
    return sorted(edition.title for edition in library.documents())


def rows(library, statement):
    with library._access.storage.database.write() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


@pytest.fixture
def alder(empty, tmp_path):
    empty.ingest(write(tmp_path / "in" / "a.md", policy("Alder")).parent)
    return empty


def test_a_name_and_aliases_outlive_a_reindex_and_a_new_version(alder, tmp_path):
    key = alder.rename("a.md", " Staff   Medical Plan ", aliases=["Greenleaf"]).key
    alder.reindex(stage=Stage.READING)
    alder.ingest(write(tmp_path / "in" / "a.md", policy("Alder", 45)).parent)
    (edition,) = alder.documents("greenleaf medical")
    assert (edition.version, edition.title, edition.identity.aliases) == (2, "Staff Medical Plan", ("Greenleaf",))
    assert alder.edition(key).title == "Staff Medical Plan"
    assert alder.reset_name(key).title == "Alder Health Policy"
    assert alder.count("greenleaf") == 0


def test_answers_and_facts_show_the_new_name_and_an_alias_finds_the_document(alder, tmp_path):
    alder.ingest(write(tmp_path / "in" / "b.md", policy("Birch", 60)).parent, schema="insurance")
    alder.ask("What is the grace period?")
    alder.rename("b.md", "Staff Plan", aliases=["Greenleaf"])
    (first, *_) = alder.ask("What is the Greenleaf grace period?").results
    assert (first.document, first.title) == ("b.md", "Staff Plan")
    (grace,) = alder.facts(["grace_period"], ["b.md"])
    assert (grace.title, grace.subject) == ("Staff Plan", "Staff Plan")


def test_what_an_admin_leaves_alone_follows_the_file(empty, tmp_path):
    def version(year, company):
        text = f"# Boat Policy\n\nIssued by {company} Assurance Ltd.\n\nEdition {year}\n\n## Cover\n\nWe pay."
        empty.ingest(write(tmp_path / "in" / "a.md", text).parent)
        return empty.find("a.md").identity

    found = version(2023, "Zorvath")
    empty.rename("a.md", found.name, aliases=["Skipper"], publisher=found.publisher, date=found.date)
    assert version(2023, "Zorvath").aliases == ("Skipper",)
    later = version(2024, "Quillon")
    assert (later.publisher, later.date, later.aliases) == ("Quillon Assurance Ltd.", "2024", ("Skipper", "Quillon"))


@pytest.mark.parametrize(
    "change", [{"name": "  "}, {"name": "a\x1b[2J"}, {"name": "x" * 201}, {"aliases": ["--"]}, {"date": "2024-13"}]
)
def test_a_bad_name_or_date_is_refused(alder, change):
    with pytest.raises(InputError):
        alder.rename("a.md", **change)
    assert titles(alder) == ["Alder Health Policy"]


def test_only_an_admin_renames_and_a_purge_takes_the_name_too(alder):
    with pytest.raises(AccessError):
        alder.seen_by(Viewer("ann", collections=frozenset({"default"}))).rename("a.md", "Mine")
    key = alder.rename("a.md", "Secret Plan").key
    alder.remove(key)
    with pytest.raises(NotFoundError, match="removed"):
        alder.rename(key, "Other")
    alder.remove(key, purge=True)
    assert rows(alder, names.select()) == []


def test_a_readers_titles_say_nothing_of_documents_that_they_may_not_see(empty, tmp_path):
    for year, collection in (("2023", "public"), ("2024", "staff")):
        empty.ingest(write(tmp_path / "in" / year / "p.md", policy("Alder", int(year[2:]))).parent, collection)
    reader = empty.seen_by(Viewer("ann", collections=frozenset({"public"})))
    assert titles(empty) == ["Alder Health Policy (2023)", "Alder Health Policy (2024)"]
    assert [(each.title, each.series) for each in reader.documents()] == [("Alder Health Policy", None)]
    assert reader.ask("What is the grace period?").results[0].title == "Alder Health Policy"


def test_the_newest_edition_answers_unless_a_year_is_named(empty, tmp_path):
    for year in ("2023", "2024"):
        write(tmp_path / "in" / year / "policy.md", policy("Alder", int(year[2:])))
    empty.ingest(tmp_path / "in")
    assert "24 days" in empty.ask("What is the grace period of the Alder policy?").results[0].text
    assert "23 days" in empty.ask("What is the grace period of the 2023 Alder policy?").results[0].text


def test_documents_can_be_ordered_by_the_titles_shown(alder, tmp_path):
    alder.ingest(write(tmp_path / "in" / "b.md", policy("Birch")).parent)
    alder.rename("a.md", "Yew Plan")
    assert [each.name for each in alder.documents(order="title")] == ["b.md", "a.md"]


def test_a_document_stored_without_an_identity_has_a_fair_name_until_it_is_reindexed(empty, tmp_path):
    text = "# Policy Wording\n\nIssued by Zorvath Assurance Ltd.\n\n## Cover\n\nWe pay."
    empty.ingest(write(tmp_path / "in" / "boat_cover_2019.md", text).parent)
    rows(empty, extractions.update().values(identity=null(), stamps=["1", "", ""]))
    with Library(empty.settings) as reopened:
        (edition,) = reopened.documents()
        assert (edition.title, edition.identity.year) == ("Boat Cover 2019: Policy Wording", 2019)
        reopened.reindex()
        assert titles(reopened) == ["Zorvath Policy Wording"]


def test_the_command_changes_and_shows_names(tmp_path):
    def rename(*arguments):
        return CliRunner().invoke(app, ["rename", "a.md", *arguments, "--library", str(tmp_path / "library")])

    with Library(tmp_path / "library", workers=0) as library:
        library.ingest(write(tmp_path / "a.md", policy("Alder")))
    rename("Staff Plan", "--alias", "Greenleaf", "--alias", "Medical", "--date", "2024-05")
    shown = json.loads(rename("--remove-alias", "Medical", "--json").stdout)
    assert (shown["title"], shown["identity"]["aliases"]) == ("Staff Plan", ["Greenleaf", "Alder"])
    assert "aliases    Greenleaf" in rename().stdout
    assert "no alias Medical" in str(rename("--remove-alias", "Medical").exception)
    assert "Alder Health Policy" in rename("--reset").stdout
