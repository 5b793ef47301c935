import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.document import Section, Span
from doc2dial.core.matching.parts import Place
from doc2dial.core.matching.places import Matching

PAY, LATER, OTHER = "You have 30 days to pay.", "You have 45 days to pay.", "Bills fall due after a month."


def sections(clauses):
    return [Section(index, (heading,), text) for index, (heading, text) in enumerate(clauses)]


def followed(old, new):
    """Where the first occurrence of PAY in the first old section goes: a section and an offset."""
    span = Span(old[0][1].index(PAY), old[0][1].index(PAY) + len(PAY))
    found = Matching(sections(old), sections(new)).follow(Place(0, span), span)
    return found and (found[1].section, found[1].span.start)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([("Fees", PAY), ("Fees", PAY)], [("Fees", OTHER), ("Fees", PAY)]),
        ([("第一条", PAY), ("第二条", PAY)], [("第一条", OTHER), ("第二条", PAY)]),
        ([("1 Fees", PAY), ("2 Rent", PAY)], [("1 Rent", PAY)]),
        ([("Fees", PAY), ("Rent", LATER)], [("Fees", PAY.replace("30", "60")), ("Rent", PAY)]),
        ([("1.", PAY), ("2.", LATER)], [("1.", PAY.replace("30", "60")), ("2.", PAY)]),
        ([("Fees", f"{PAY} {PAY}")], [("Fees", f"{OTHER} {PAY}")]),
        ([("Fees", f"{PAY} {PAY}")], [("Fees", PAY)]),
        ([("Fees", f"A:\n{PAY}\nB:\n{LATER}")], [("Fees", f"A:\n{PAY.replace('30', '60')}\nB:\n{PAY}")]),
        ([("Fees", PAY)], [("Fees", f"If we agree, {PAY}")]),
        ([("Fees", PAY)], [("Fees", PAY.replace("30", "130"))]),
    ],
)
def test_words_that_changed_are_not_found_in_a_twin(old, new):
    assert followed(old, new) is None


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ([("Fees", PAY), ("Rent", PAY)], [("Rent", PAY), ("Fees", PAY)], (1, 0)),
        ([("Fees", PAY), ("Rent", PAY)], [("Charges", PAY), ("Rent", PAY)], (0, 0)),
        ([("1.", PAY), ("2.", PAY)], [("1.", "Hello."), ("2.", PAY), ("3.", PAY)], (1, 0)),
        ([("1.", PAY), ("2.", PAY)], [("1.", "Hello."), ("2.", PAY), ("3.", LATER)], (1, 0)),
        ([("Fees", f"{PAY} {PAY}")], [("Fees", f"{PAY} {OTHER}")], (0, 0)),
        ([("Fees", f"{PAY} Call us.")], [("Fees", f"{LATER} {PAY} Write to us.")], (0, len(LATER) + 1)),
        ([("Fees", f"{PAY} {OTHER}")], [("Fees", f"{OTHER} {PAY}")], (0, len(OTHER) + 1)),
        ([("Fees", PAY)], [("Fees", PAY.replace(" to ", "\nto  "))], (0, 0)),
    ],
)
def test_unchanged_words_are_found_in_their_own_clause(old, new, place):
    assert followed(old, new) == place


bodies = st.lists(st.sampled_from([PAY, LATER, OTHER, "Fees", "Rent: none."]), max_size=3).map("\n".join)
clauses = st.lists(st.tuples(st.sampled_from(["Fees", "Rent", "1.", "2 Fees"]), bodies), max_size=4)


@given(clauses, clauses)
def test_what_is_found_is_the_same_words(rest, new):
    old = [("Fees", PAY), *rest]
    assert followed(old, old) == (0, 0)
    if found := followed(old, new):
        assert new[found[0]][1][found[1] :].startswith(PAY)
