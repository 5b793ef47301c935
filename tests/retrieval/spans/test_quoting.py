import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.text import letters
from doc2dial.retrieval.passages import Passages, split
from doc2dial.retrieval.rank.candidates import Candidate
from doc2dial.retrieval.search import Ranking
from doc2dial.retrieval.spans.quoting import ENGLISH_LETTERS, quote
from tests.support.corpus import document_of

FILLER = "\n\n".join(f"Shed number {n} is painted every spring by the caretaker. " * 5 for n in range(6))
ITEMS = "".join(f"- loss of the kind numbered {n} in the schedule of perils\n" for n in range(11))
ROWS = "".join(f"| Treatment number {n} in a private or in a public hospital | {n}00 | {n}50 |\n" for n in range(1, 30))
DOCUMENT = document_of(
    f"""# Plan

## Leave

{"A primary carer gets sixteen weeks of paid leave after a birth. " * 4}

{"A secondary carer gets two weeks. " * 5}

## Exclusions

{FILLER}

We do not pay for:

{ITEMS}
{FILLER}

## Dental

We pay for crowns up to the sum in the Table of Benefits.

## Table of Benefits

| Benefit | Silver | Gold |
|---|---|---|
{ROWS}"""
)
PASSAGES = Passages(split(DOCUMENT), [])
CANDIDATES = [Candidate(1, DOCUMENT, PASSAGES, number) for number in range(len(PASSAGES.spans))]


def quoted(probabilities):
    shares = np.array(probabilities, np.float32)
    excerpts = quote(Ranking(CANDIDATES, {}, shares / shares.sum()))
    return "\n".join(span.of(DOCUMENT.sections[section].text) for _, section, span in excerpts)


def likeliest(*words):
    """Each of these words marks a passage a thousand times likelier than the next does."""
    return quoted([max([1e-9, *(1e-3**at for at, word in enumerate(words) if word in one.text)]) for one in CANDIDATES])


def test_a_short_section_is_quoted_whole_with_its_sibling_condition():
    assert likeliest("primary carer") == DOCUMENT.sections[1].text


def test_an_item_comes_with_its_lead_in_and_its_whole_list():
    text = likeliest("numbered 9")
    assert "We do not pay for:" in text and all(f"numbered {n} " in text for n in range(11))


def test_a_row_comes_with_its_header_and_without_the_rest():
    text = likeliest("number 17 in")
    assert text.startswith("Benefit | Silver | Gold\n") and "1700" in text and text.count("\n") <= 2


def test_a_reference_to_a_table_is_followed_to_its_likeliest_row():
    text = likeliest("crowns", "number 21 in")
    assert "crowns" in text and "2100" in text


@given(st.lists(st.floats(0.001, 1).map(lambda x: x**9), min_size=len(CANDIDATES), max_size=len(CANDIDATES)))
def test_quotations_are_never_empty_and_fit_the_room(probabilities):
    assert 0 < len(letters(quoted(probabilities))) <= ENGLISH_LETTERS
