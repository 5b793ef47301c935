from doc2dial.core.answer import Citation
from doc2dial.core.document import Span
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.replies import reply_from
from tests.support.corpus import document_of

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


def reply(heading, words):
    section = next(section for section in DOCUMENT.sections if section.heading == heading)
    start = section.text.find(words) if words else 0
    span = Span(start, start + len(words)) if words else None
    citation = Citation(1, section.index, "hazel.md", DOCUMENT.title, section.path, 1, section.text, span)
    return reply_from(Speech(chinese=False), DOCUMENT, citation).split("\n")


def test_a_value_comes_with_its_sentence_its_proviso_its_source_and_its_defined_term():
    assert reply("2 Leaving", "10 days") == [
        "10 days",
        "“We then pay the Surrender Value within 10 days. However, nothing is paid in the first year.”",
        "Source: Hazel Policy › 2 Leaving, page 1 [hazel.md]",
        '“Surrender Value” is defined in 1 Definitions, page 1: “"Surrender Value" means what you paid less costs.”',
    ]


def test_an_item_keeps_the_words_that_lead_into_its_list():
    assert "“We do not pay for: … (b) spectacles.”" in reply("3 Exclusions", "spectacles")


def test_a_row_keeps_the_head_of_its_table():
    assert "“Item | Most … Scan | $90”" in reply("3a Limits", "$90")


def test_a_lead_in_brings_its_list():
    assert "“We do not pay for: (a) dental work; (b) spectacles.”" in reply("3 Exclusions", "We do not pay for")


def test_a_reference_is_followed_unless_it_is_to_another_document():
    assert reply("4.1 Due dates", "If a payment is late")[-1] == "See 4.2 Grace, page 1: “You have a month.”"
    assert reply("4.1 Due dates", "Interest is due")[-1].startswith("Source:")


def test_a_heading_without_text_lists_its_parts():
    assert reply("4 Premiums", "")[:3] == ["4 Premiums has these parts:", "- 4.1 Due dates", "- 4.2 Grace"]
