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
        ("## 责任免除\n\n（一）kites 的损失。", "excluded"),
    ],
)
def test_a_clause_takes_its_stance_from_its_words_or_from_what_it_stands_under(text, stance):
    section = document_of(f"# Policy\n\n{text}").sections[-1]
    last_line = Span(section.text.rfind("\n") + 1, len(section.text))
    assert stance_of(section, last_line, "are kites covered?") == stance


def test_only_a_question_of_whether_has_a_stance():
    questions = ["Are kites covered?", "风筝丢了赔不赔", "How much do you pay for a kite?", "What is the grace period?"]
    assert list(map(asks_stance, questions)) == [True, True, False, False]
