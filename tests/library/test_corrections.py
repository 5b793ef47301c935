import json
from dataclasses import replace

import pytest

from doc2dial.core.document import Fact, Span
from doc2dial.core.errors import ConflictError, InputError, NotFoundError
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


def upload(library, *sections, name="terms.md"):
    text = "# Terms\n\n" + "".join(f"## {heading}\n\n{body}\n\n" for heading, body in sections)
    return library.upload(name, text.encode(), schema="none")


def set_value(library, key, section, value, words="30 days"):
    span = span_of(library.document(key).sections[section], words)
    return library.correct_fact(key, None, Fact("", "grace_period", section, span, span, value))


def grace_fact(library, key):
    return next(fact for fact in library.document(key).facts if fact.relation == "grace_period")


def states(library, key=None):
    return ["lapsed" if each.lapsed else "holds" for each in library.corrections(key)]


SAME, OTHER = "You have 30 days to pay.", "Payment is due within a month of the bill."


@on_both
def test_a_correction_lapses_with_its_clause_and_holds_again_if_that_returns(empty):
    key = set_value(empty, upload(empty, ("Premiums", SAME), ("Fees", SAME)).key, 1, "15 days")
    outcome = upload(empty, ("Premiums", OTHER), ("Fees", SAME))
    assert (empty.document(outcome.key).facts, outcome.lapsed) == ((), 1)
    (listed,) = empty.corrections(outcome.key)
    assert (listed.lapsed, listed.key, listed.path, listed.correction.clause) == (True, key, ("Premiums",), SAME)

    empty.reindex(stage=Stage.READING)
    assert states(empty) == ["lapsed"]
    key = upload(empty, ("Foreword", SAME), ("Premiums", SAME), ("Fees", SAME)).key
    assert [(fact.section, fact.value, fact.corrected) for fact in empty.document(key).facts] == [(2, "15 days", True)]
    assert states(empty) == ["holds"]


@pytest.mark.parametrize("level", [None, 1])
def test_a_heading_correction_does_not_jump_to_a_namesake(empty, level):
    key = upload(empty, ("Fees", "Pay monthly."), ("Term", "One year."), ("Fees", "Riders cost extra.")).key
    empty.correct_heading(key, 1, title="Monthly fees") if level else empty.remove_heading(key, 1)
    key = upload(empty, ("Charges", "Pay monthly."), ("Term", "One year."), ("Fees", "Riders cost extra.")).key
    assert [each.heading for each in empty.document(key).sections] == ["", "Charges", "Term", "Fees"]
    assert states(empty) == ["lapsed"]


def test_a_heading_is_made_of_the_marked_line_and_keeps_it_when_its_body_changes(empty):
    body = "Note\n\nKeep it dry.\n\nNote\n\n{}"
    key = upload(empty, ("Care", body.format("Keep it cool."))).key
    start = empty.document(key).sections[1].text.rindex("Note")
    empty.add_heading(key, 1, Span(start, start + 4), 2)
    key = upload(empty, ("Care", body.format("Never freeze it."))).key
    assert [(each.path, each.text) for each in empty.document(key).sections[1:]] == [
        (("Care",), "Note\nKeep it dry."),
        (("Care", "Note"), "Never freeze it."),
    ]


def test_a_fact_correction_outlasts_corrections_of_the_headings_around_it(empty):
    key = upload(empty, ("Cover", "We pay."), ("Premiums", f"Late payment: {SAME}"), ("Fees", SAME)).key
    key = set_value(empty, key, 2, "15 days")
    key = empty.add_heading(key, 2, Span(0, len("Late payment")))
    key = empty.correct_heading(key, 3, title="Arrears")
    key = empty.remove_heading(key, 2)
    assert [(each.path, each.clause, each.fact.value) for each in empty.facts()] == [(("Arrears",), SAME, "15 days")]
    assert states(empty) == ["holds"] * 4


def test_one_edit_of_a_fact_is_one_correction_and_one_undo(library):
    key = library.find("alder.md").key
    for value in ("15 days", "20 days"):
        key = library.correct_fact(key, grace_fact(library, key), replace(grace_fact(library, key), value=value))
    assert len(library.corrections(key)) == 2
    for value in ("15 days", "30 days"):
        key = library.undo_correction(key, library.corrections(key)[-1].id)
        assert values(library, "grace_period") == [("30 days", value)]
    assert not grace_fact(library, key).corrected
    assert [each.action for each in library.activity()[:4]] == ["correction_undone"] * 2 + ["corrected"] * 2


@on_both
def test_a_second_tab_cannot_overwrite_a_correction_that_it_has_not_seen(library):
    seen = library.find("alder.md").key
    fact = grace_fact(library, seen)
    library.correct_fact(seen, fact, replace(fact, value="15 days"))
    library.correct_heading(seen, 1, title="Hospitals")  # another place, so the old key will do
    for attempt in (
        lambda: library.correct_fact(seen, fact, replace(fact, value="20 days")),
        lambda: library.correct_fact(seen, fact, None),
        lambda: library.correct_heading(seen, 1, level=2),
        lambda: library.remove_heading(seen, 1),
    ):
        with pytest.raises(ConflictError, match="after you opened it"):
            attempt()
    assert (values(library, "grace_period"), paths(library)[1]) == ([("30 days", "15 days")], ("Hospitals",))
    assert len(library.corrections(seen)) == 2


def test_a_correction_of_text_that_has_changed_meanwhile_is_refused(library, folder):
    seen = library.find("alder.md").key
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    with pytest.raises(ConflictError, match="has changed"):
        library.correct_fact(seen, grace_fact(library, seen), None)
    assert library.corrections() == []


def test_the_chat_and_comparisons_show_a_corrected_value(library):
    key = library.find("alder.md").key
    library.correct_fact(key, grace_fact(library, key), replace(grace_fact(library, key), value="15 days"))
    assert "15 days (corrected" in library.ask("What is the grace period of the Alder Health Policy?").reply
    compared = library.ask("Compare the grace periods of Alder and Birch")
    cells = " ".join(entry.text for row in compared.table for entry in row)
    assert "15 days (corrected" in compared.reply and "15 days (corrected" in cells and "45 days" in cells


def swap(folder):
    (folder / "alder.md").rename(folder / "spare")
    (folder / "birch.md").rename(folder / "alder.md")
    (folder / "spare").rename(folder / "birch.md")


def move_over(folder):
    (folder / "alder.md").replace(folder / "birch.md")


def rename_and_edit(folder):
    (folder / "alder.md").unlink()
    write(folder / "alder-new.md", policy("Alder", 30, "\nNor do we cover war.\n"))


def archive_and_replace(folder):
    (folder / "alder.md").rename(folder / "alder-old.md")
    write(folder / "alder.md", policy("Alder", 30, "\nNor do we cover war.\n"))


def add_a_look_alike(folder):
    write(folder / "other/alder.md", policy("Alder", 30, "\nThis is for another customer.\n"))


@pytest.mark.parametrize(
    ("change", "corrected"),
    [
        (swap, ["birch.md"]),
        (move_over, ["birch.md"]),
        (rename_and_edit, ["alder-new.md"]),
        (archive_and_replace, ["alder-old.md", "alder.md"]),
        (add_a_look_alike, ["alder.md"]),
    ],
)
def test_corrections_follow_the_content_when_files_change_their_names(library, folder, change, corrected):
    key = library.find("alder.md").key
    key = library.correct_fact(key, grace_fact(library, key), replace(grace_fact(library, key), value="15 days"))
    library.correct_heading(key, 1, title="Hospitals")
    change(folder)
    report = library.ingest(folder, prune=True)

    assert sorted(each.document for each in library.facts() if each.fact.corrected) == corrected
    retitled = [each.name for each in library.documents() if library.document(each.key).sections[1].printed]
    assert sorted(retitled) == corrected
    assert set(states(library)) == {"holds"}
    assert {each.key for each in report.outcomes if each.key} == {each.key for each in library.documents()}
