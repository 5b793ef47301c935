import json
from dataclasses import replace

import pytest

from doc2dial.core.document import Fact, Span
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.library import Stage
from tests.support.library import on_both, policy, section_named, write

FOREWORD = "## Foreword\n\nThank you for choosing us.\n\n## 1 Cover"


def paths(library):
    return [section.path for section in library.document(library.find("alder.md").key).sections]


def index_of(library, key, heading):
    return section_named(library.document(key), heading).index


def values(library, relation):
    return [(each.object, each.fact.value) for each in library.facts([relation], ["alder.md"])]


def span_of(section, words):
    start = section.text.index(words)
    return Span(start, start + len(words))


@on_both
def test_heading_corrections_survive_reindex_and_a_new_version(library, folder):
    text = policy("Alder", 30, "\nWar and riots. Injuries from them are not covered.\n")
    library.ingest(write(folder / "alder.md", text))
    key = library.find("alder.md").key
    key = library.correct_heading(key, index_of(library, key, "1 Cover"), title="1 Hospitals")
    key = library.correct_heading(key, index_of(library, key, "1 Hospitals"), title="1 Hospital cover")
    key = library.correct_heading(key, index_of(library, key, "2.2 Refunds"), level=1)
    key = library.remove_heading(key, index_of(library, key, "2.1 Grace period"))
    last = section_named(library.document(key), "3 Exclusions")
    key = library.add_heading(key, last.index, span_of(last, "War and riots"), 2)
    expected = [
        ("1 Hospital cover",),
        ("2 Premiums",),
        ("2.2 Refunds",),
        ("3 Exclusions",),
        ("3 Exclusions", "War and riots"),
    ]
    assert paths(library) == [(), *expected]
    assert library.search("injuries from riots")[0].path[-1] == "War and riots"

    library.reindex(stage=Stage.READING)
    assert library.find("alder.md").key == key
    library.ingest(write(folder / "alder.md", text.replace("## 1 Cover", FOREWORD)))
    assert paths(library) == [(), ("Foreword",), *expected]

    for stored in library.corrections(key):
        key = library.undo_correction(key, stored.id)
    assert ("2 Premiums", "2.1 Grace period") in paths(library)
    assert not library.check().problems


@on_both
def test_fact_corrections_follow_unchanged_text_and_let_go_of_changed_text(library, folder):
    key = library.find("alder.md").key
    (old,) = [each.fact for each in library.facts(["grace_period"], [key])]
    key = library.correct_fact(key, old, replace(old, value="1 month"))
    refunds = section_named(library.document(key), "2.2 Refunds")
    span = span_of(refunds, "Alder desk")
    key = library.correct_fact(key, None, Fact("", "insurer", refunds.index, span, span))
    assert library.facts(["insurer"], [key])[-1].clause == "Ask the Alder desk for the form."

    library.reindex(stage=Stage.READING)
    library.ingest(write(folder / "alder.md", policy("Alder", 30).replace("## 1 Cover", FOREWORD)))
    assert [value for _, value in values(library, "grace_period")] == ["1 month"]
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    assert [value for _, value in values(library, "grace_period")] == ["60 days"]
    assert ("Alder desk", None) in values(library, "insurer")


def test_a_deleted_fact_stays_deleted_until_that_is_undone(library):
    key = library.find("alder.md").key
    key = library.correct_fact(key, library.facts(["grace_period"], [key])[0].fact, None)
    library.reindex(stage=Stage.FACTS)
    assert values(library, "grace_period") == []
    library.undo_correction(key, library.corrections(key)[0].id)
    assert len(values(library, "grace_period")) == 1


def test_a_fact_is_put_on_the_occurrence_that_was_marked(empty):
    key = empty.upload("alder.md", b"# Alder\n\n## Notice\n\nWrite within 9 days.\n\nWrite within 9 days.\n").key
    section = section_named(empty.document(key), "Notice")
    span = Span(section.text.rindex("9 days"), len(section.text) - 1)
    key = empty.correct_fact(key, None, Fact("", "deadline", section.index, span, span, "9 days"))
    assert [fact.object for fact in empty.document(key).facts if fact.relation == "deadline"] == [span]


def test_a_correction_that_makes_no_sense_is_refused_and_not_stored(library):
    key = library.find("alder.md").key
    attempts = [
        lambda: library.correct_heading(key, 0, title="Opening"),
        lambda: library.correct_heading(key, 1, title=" "),
        lambda: library.correct_heading(key, 1, level=-1),
        lambda: library.remove_heading(key, 99),
        lambda: library.add_heading(key, 1, Span(3, 11)),
        lambda: library.correct_fact(key, None, Fact("", "grace_period", 1, Span(5, 999), Span(5, 999))),
        lambda: library.correct_fact(key, None, Fact("", "colour", 1, Span(0, 2), Span(0, 2))),
        lambda: library.undo_correction(key, 999),
    ]
    for attempt in attempts:
        with pytest.raises((InputError, NotFoundError)):
            attempt()
    assert library.corrections(key) == []


def test_corrected_documents_export_with_their_labels(library, folder, tmp_path):
    key = library.find("alder.md").key
    library.correct_heading(key, index_of(library, key, "2.2 Refunds"), title="Money back", level=1)
    (copy,) = library.export_corrections(tmp_path / "out")

    assert copy.read_bytes() == (folder / "alder.md").read_bytes()
    labels = json.loads(copy.with_suffix(".json").read_text())
    assert {"text": "2.2 Refunds", "level": 1, "page": 1} in labels["headings"]  # as printed, for a model to find
    assert "grace_period" in {fact["relation"] for fact in labels["facts"]}
