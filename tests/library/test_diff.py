from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.document import Document, Section
from doc2dial.library.diff import compare
from tests.support.library import policy, write


def document(*clauses):
    return Document("a.md", "A", tuple(Section(n, (heading,), text) for n, (heading, text) in enumerate(clauses)))


def test_two_versions_differ_in_one_clause_and_one_fact(library, folder):
    library.ingest(write(folder / "alder.md", policy("Alder", 60)))
    key = library.find("alder.md").key
    difference = library.diff(library.previous(key).key, key)

    (change,) = difference.clauses
    assert [(old.of(change.old.text), new.of(change.new.text)) for old, new in change.edits] == [("30", "60")]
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

    kinds = [
        (each.kind, each.old and each.old.heading, each.new and each.new.heading) for each in compare(old, new).clauses
    ]
    assert kinds == [
        ("added", None, "第一条"),
        ("moved", "第一条", "第二条"),
        ("changed", "第二条", "第四条"),
        ("removed", "第三条", None),
    ]


clauses = st.lists(
    st.tuples(st.sampled_from(["1 Fees", "2 Fees", "Term", "3"]), st.text("ab 日.", max_size=12)), max_size=5
)


@given(clauses, clauses)
def test_edits_turn_the_old_text_into_the_new(before, after):
    old, new = document(*before), document(*after)
    assert compare(old, old).clauses == ()
    found = compare(old, new).clauses
    kinds = [change.kind for change in found]
    assert len(before) - kinds.count("removed") == len(after) - kinds.count("added")
    for change in found:
        if change.kind == "changed":
            text = change.old.text
            for was, now in reversed(change.edits):
                text = text[: was.start] + now.of(change.new.text) + text[was.end :]
            assert text.replace(" ", "") == change.new.text.replace(" ", "")
