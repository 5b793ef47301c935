from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.document import Document, Section, Span
from doc2dial.library.diff import compare
from tests.support.library import policy, section_named, write


def document(*clauses):
    return Document("a.md", "A", tuple(Section(n, (heading,), text) for n, (heading, text) in enumerate(clauses)))


def kinds(old, new):
    found = compare(old, new).clauses
    return [(each.kind, each.old and each.old.heading, each.new and each.new.heading) for each in found]


def edited(change):
    return [(old.of(change.old.text), new.of(change.new.text)) for old, new in change.edits]


def test_two_versions_differ_in_one_clause_and_one_fact(library, folder):
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    key = library.find("alder.md").key
    difference = library.diff(library.previous(key).key, key)

    (change,) = difference.clauses
    assert edited(change) == [("30", "60")]
    assert [(each.relation, each.old, each.new) for each in difference.facts] == [
        ("grace_period", ("30 days",), ("60 days",))
    ]


def test_an_inserted_article_does_not_make_every_later_one_look_changed():
    old = document(
        ("第一条", "本办法适用于全市住宅。"), ("第二条", "申请应当在三十日内提出。"), ("第三条", "罚款五百元。")
    )
    new = document(
        ("第一条", "为了便民制定本办法。"), ("第二条", "本办法适用于全市住宅。"), ("第四条", "申请应当在六十日内提出。")
    )

    assert kinds(old, new) == [
        ("added", None, "第一条"),
        ("moved", "第一条", "第二条"),
        ("changed", "第二条", "第四条"),
        ("removed", "第三条", None),
    ]


def test_headings_that_differ_by_a_space_are_the_same_heading():
    old = document(
        ("第一章 总 则", ""), ("第一条", "为了便民，制定本法。"), ("第二章　罚 则", ""), ("附 则", "即日施行。")
    )
    new = document(
        ("第一章 总则", ""), ("第 一 条", "为了便民，制定本法。"), ("第二章罚则", ""), ("附则", "即日施行。")
    )
    assert kinds(old, new) == []


def test_a_clause_is_matched_by_its_content_when_it_is_retitled_edited_and_far_away():
    others = [(f"Entry {number}", f"Item {number} is kept on shelf {number}.") for number in range(300)]
    text = "The tenant keeps the garden tidy and pays {} for each missed cut of the lawn."
    old, new = document(("Garden", text.format("$100")), *others), document(*others, ("Outdoors", text.format("$950")))
    assert kinds(old, new) == [("changed", "Garden", "Outdoors")]


def test_a_clause_that_only_changes_its_place_is_reported():
    clauses = [("Covered", ""), ("Fire", "By flame."), ("Hail", "By ice."), ("Excluded", ""), ("War", "By arms.")]
    assert kinds(document(*clauses), document(clauses[0], *clauses[2:], clauses[1])) == [("moved", "Fire", "Fire")]


def test_a_clause_edited_to_read_like_its_neighbour_has_not_moved():
    text = "申请人应当在{}日内提出申请。".format
    old, new = (document(("第一条", text(one)), ("第二条", text(two))) for one, two in [(30, 45), (60, 30)])
    assert kinds(old, new) == [("changed", "第一条", "第一条"), ("changed", "第二条", "第二条")]


@pytest.mark.parametrize("filler", ["Line {} is plain.", "Every line is the same."])
def test_each_edit_of_a_long_section_has_a_short_hunk(filler):
    middle = "\n".join(filler.format(number) for number in range(3000))
    text = "Pay within {} days.\n{}\nThe fee is {}.\n{}\nSigned in {}.".format
    old, new = (text(days, middle, fee, middle, town) for days, fee, town in [(7, "$100", "Ely"), (9, "$950", "Rye")])
    (change,) = compare(document(("Terms", old)), document(("Terms", new))).clauses
    assert edited(change) == [("7", "9"), ("100", "950"), ("Ely", "Rye")]
    shown = [hunk.new.of(new) for hunk in change.hunks()]
    assert len(shown) == 3 and "The fee is $950." in shown[1] and max(map(len, shown)) < 150


def test_an_inserted_sentence_and_a_rewritten_phrase_are_one_edit_each():
    old = "You must pay. We send the bill to the office of the tenant."
    new = "You may call. You must pay. We send a copy of the final notice by post."
    (change,) = compare(document(("Fees", old)), document(("Fees", new))).clauses
    assert edited(change)[0] == ("", "You may call.") and len(change.edits) <= 3


def test_corrections_are_not_edits(library, folder):
    def index(heading):
        return section_named(library.document(key), heading).index

    extra = "\nWar and riots. Injuries from them are not covered.\n"
    library.ingest(write(folder / "alder.md", policy("Alder", 30, extra)))
    library.ingest(write(folder / "alder.md", policy("Alder", 30, extra).replace("bank transfer", "cheque")))
    key = first = library.find("alder.md").key
    fact = library.facts(["grace_period"], [key])[0].fact
    key = library.correct_fact(key, fact, replace(fact, value="15 days"))
    key = library.correct_heading(key, index("1 Cover"), title="Hospitals", level=2)
    key = library.remove_heading(key, index("2.2 Refunds"))
    start = library.document(key).sections[-1].text.index("War")
    key = library.add_heading(key, index("3 Exclusions"), Span(start, start + len("War and riots")))

    same_file = library.diff(first, key)
    assert (same_file.clauses, same_file.facts) == ((), ())
    difference = library.diff(library.previous(key).key, key)
    (change,) = difference.clauses
    assert (change.new.heading, edited(change), difference.facts) == ("2.2 Refunds", [("bank transfer", "cheque")], ())
    assert library.document(key).sections[change.new.index].text[change.offsets[1] :] == change.new.text


clauses = st.lists(
    st.tuples(st.sampled_from(["1 Fees", "2 Fees", "Term", "3"]), st.text("ab 日.", max_size=12)), max_size=5
)


@given(clauses, clauses)
def test_edits_turn_the_old_text_into_the_new(before, after):
    old, new = document(*before), document(*after)
    assert compare(old, old).clauses == ()
    found = compare(old, new).clauses
    names = [change.kind for change in found]
    assert len(before) - names.count("removed") == len(after) - names.count("added")
    for change in found:
        if change.kind == "changed":
            text = change.old.text
            for was, now in reversed(change.edits):
                text = text[: was.start] + now.of(change.new.text) + text[was.end :]
            assert text.replace(" ", "") == change.new.text.replace(" ", "")
