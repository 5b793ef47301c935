import pytest

from doc2dial.core.document import Span
from doc2dial.dialogue.stance import asks_stance, stance_of
from tests.support.corpus import document_of


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("## Benefits\n\nWe pay for kites.", "covered"),
        ("## Benefits\n\nWe do not pay for sails. We pay for kites.", "covered"),
        ("## Benefits\n\nThis cover does not apply to kites.", "excluded"),
        ("## Benefits\n\nWe will not pay for:\n\n- sails;\n- kites.", "excluded"),
        ("## General exclusions\n\n### Toys\n\nLoss of kites.", "excluded"),
        ("## Toys\n\nWhat is not covered\n\nLoss of sails.\n\nWhat is covered\n\nLoss of kites.", "covered"),
        ("## Toys\n\n| What is covered | What is not covered |\n|---|---|\n| Sails | Loss of kites |", "excluded"),
        ("## Toys\n\n| Item | Gold | Basic |\n|---|---|---|\n| Kites | $500 | Not covered |", "covered"),
        ("## Toys\n\n| Item | Gold | Basic |\n|---|---|---|\n| Kites | Not covered | Not covered |", "excluded"),
        ("## Benefits\n\nWe will pay for kites, but we will not pay for sails.", "covered"),
        ("## Use\n\nYou agree not to fly kites.", "excluded"),
        ("## Perils\n\nWe pay for loss of kites excluding damage that is caused by frost.", "covered"),
        ("## Perils\n\nWe pay for loss of toys excluding kites.", "excluded"),
        ("## Benefits\n\nWe will pay for kites and you won't have to pay an excess.", "covered"),
        ("## ✔ Kites\n\n✘ We don't cover damage to fences.", "covered"),
        ("## ✔ Storms\n\n✘ We don't cover damage to kites.", "excluded"),
        ("## 责任免除\n\n（一）kites 的损失。", "excluded"),
    ],
)
def test_a_clause_takes_its_stance_from_its_words_or_from_what_it_stands_under(text, stance):
    section = document_of(f"# Policy\n\n{text}").sections[-1]
    last_line = Span(section.text.rfind("\n") + 1, len(section.text))
    assert stance_of(section, last_line, "are kites covered?") == stance


def test_the_word_cover_does_not_make_a_lead_in_the_clause_that_decides():
    section = document_of("# Policy\n\n## Toys\n\nWe pay to mend kites.\n\nWe don't cover:\n\n- sails.").sections[-1]
    lead_in = Span(section.text.index("We don't"), section.text.index(":"))
    assert stance_of(section, Span(0, len(section.text)), "do you cover kites?", lead_in) == "covered"


@pytest.mark.parametrize(
    "question",
    [
        "Are kites covered?",
        "my kite tore, will they mend it",
        "风筝丢了给不给钱",
        "I have to stay home. Is that covered, and how much?",
    ],
)
def test_a_question_of_whether_has_a_stance(question):
    assert asks_stance(question)


@pytest.mark.parametrize(
    "question",
    [
        "what if I pay late",
        "How much do you pay for a kite?",
        "What is the grace period?",
        "Do I have to sign?",
        "能赔多少",
    ],
)
def test_other_questions_have_none(question):
    assert not asks_stance(question)
