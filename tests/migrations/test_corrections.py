"""The corrections of release 0.1.0 survive the upgrade. The archive comes from store_corrections.py."""

import shutil
from pathlib import Path

import pytest

from doc2dial.library import Library, Stage
from tests.migrations.store_corrections import GRACE, POLICY

PATHS = [
    ("Notes",),
    ("Premiums",),
    ("Premiums", "Riders"),
    ("Waiting period",),
    ("Contact us",),
    ("Contact us", "Complaints"),
]


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("corrected-0.1.0.zip"), tmp_path)
    with Library(tmp_path / "library", workers=0) as library:
        yield library


def corrected(library, name):
    found = [each for each in library.facts(within=[name]) if each.fact.corrected]
    return [(each.path[-1], each.fact.object.start, each.text) for each in found]


def test_every_correction_holds_before_a_reindex_after_it_and_in_a_new_version(old):
    newer = POLICY.format(GRACE).replace("this first", "all of this").encode()
    for step in (old.count, lambda: old.reindex(stage=Stage.READING), lambda: old.upload("alder.md", newer)):
        step()
        key = old.find("alder.md").key
        assert [each.lapsed for each in old.corrections(key)] == [False] * 8
        assert [each.path for each in old.document(key).sections[1:]] == PATHS
        assert [each.printed for each in old.document(key).sections if each.printed] == ["Notes"]
        assert corrected(old, "alder.md") == [("Premiums", 27, "15 days"), ("Contact us", 38, "Alder desk")]
        assert old.facts(["waiting_period"], [key]) == []
    assert [change.new.text for change in old.diff(old.previous(key).key, key).clauses] == ["Read all of this."]


def test_the_two_rows_of_an_edited_fact_are_undone_as_one(old):
    key = old.find("alder.md").key
    old.undo_correction(key, old.corrections(key)[0].id)
    assert [each.text for each in old.facts(["grace_period"], ["alder.md"]) if each.path == ("Premiums",)] == [
        "30 days"
    ]


def test_a_correction_that_had_jumped_is_lapsed_and_a_reindex_takes_it_off(old):
    (listed,) = old.corrections(old.find("birch.md").key)
    assert (listed.lapsed, listed.path) == (True, ("Premiums",))
    old.reindex()
    assert corrected(old, "birch.md") == []
