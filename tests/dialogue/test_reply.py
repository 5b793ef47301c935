from dataclasses import replace

import pytest

from doc2dial.core.answer import Answer, Excerpt, Finding, Row, Status
from doc2dial.core.document import Span
from doc2dial.core.text import letters
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.notes import notes_on
from doc2dial.dialogue.quotations import quotations_of
from doc2dial.dialogue.reply import rendered
from tests.support.corpus import Talk, corpus_of, document_of, where

DOCUMENT = document_of("""# Hazel Policy

## 1 Definitions

"Surrender Value" means what you paid less costs.

## 2 Leaving

We then pay the Surrender Value within 10 days. However, nothing is paid in the first year.

## 3 Exclusions

We do not pay for:

(a) dental work;

(b) spectacles.

## 3a Limits

| Item | Most |
|---|---|
| Bed | $40 |
| Scan | $90 |

## 4 Premiums

### 4.1 Due dates

If a payment is late, see 4.2. Interest is due under section 2 of the Finance Act.

### 4.2 Grace

You have a month.
""")


@pytest.fixture(scope="module")
def quote(tmp_path_factory):
    context = Context(corpus_of([DOCUMENT], tmp_path_factory.mktemp("hazel")), frozenset([1]))
    say = Speech(chinese=False)

    def quote(heading, *parts):
        section = next(section for section in DOCUMENT.sections if section.heading == heading)
        spans = [Span(section.text.index(part), section.text.index(part) + len(part)) for part in parts]
        quotations = quotations_of(context, [Excerpt(1, section.index, span) for span in spans])
        return rendered(Answer(Status.ANSWERED, quotations=quotations, notes=notes_on(context, say, quotations)), say)

    return quote


def test_a_quotation_comes_with_its_source_and_its_defined_term(quote):
    assert quote("2 Leaving", "We then pay the Surrender Value within 10 days.").reply.split("\n") == [
        "“We then pay the Surrender Value within 10 days.”",
        "Source: Hazel Policy › 2 Leaving, page 1",
        '“Surrender Value” is defined in 1 Definitions, page 1: “"Surrender Value" means what you paid less costs.”',
    ]


def test_a_list_keeps_its_items_apart_and_shows_what_is_left_out(quote):
    answer = quote("3 Exclusions", "We do not pay for:", "(b) spectacles.")
    assert [(line.kind, line.after_gap) for line in answer.quotations[0].lines] == [
        ("paragraph", False),
        ("item", True),
    ]
    assert answer.reply.startswith("“We do not pay for:\n…\n(b) spectacles.”")


def test_a_row_keeps_its_cells_and_its_header(quote):
    lines = quote("3a Limits", "Item | Most", "Scan | $90").quotations[0].lines
    assert [(line.kind, line.cells) for line in lines] == [("header", ("Item", "Most")), ("row", ("Scan", "$90"))]


def test_a_reference_is_followed_unless_it_is_to_another_document(quote):
    assert quote("4.1 Due dates", "see 4.2.").reply.endswith("4.2 Grace, page 1: “You have a month.”")
    assert quote("4.1 Due dates", "under section 2 of the Finance Act.").notes == ()


def test_long_names_are_shortened_to_keep_a_reply_short_and_are_still_read_back(tmp_path):
    title, heading = "The Very Long Name " * 8, "A Heading That Goes On " * 5
    body = "Otters " + "swim far " * 30
    documents = [
        document_of(f"# {title}{end}\n\n## {heading}\n\n{body}{end}.\n\n## Next\n\nMore.", f"{end}.md")
        for end in ("Alpha", "Omega")
    ]
    talk = Talk(corpus_of(documents, tmp_path))
    answer = talk("otters swim omega")
    longer = replace(answer, message="x" * (800 - len(letters(body))))
    reply = rendered(longer, Speech(chinese=False)).reply
    assert len(letters(reply)) <= 900
    assert "Omega › A Heading" in reply
    talk.messages[-1] = replace(talk.messages[-1], content=reply)
    assert where(talk("next")) == ("Omega.md", "Next")


def test_shortened_titles_of_rows_stay_apart():
    titles = [f"Hazel Mutual Assurance Society {plan} Plan, Terms and Conditions" for plan in ("Gold", "Iron")]
    rows = tuple(Row(key, title, Finding.STATED, value="x" * 420) for key, title in enumerate(titles))
    reply = rendered(Answer(Status.ANSWERED, rows=rows), Speech(False)).reply
    assert len({line.split(":")[0] for line in reply.split("\n")}) == 2
