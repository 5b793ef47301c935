import json

import pytest
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.answer import Answer, Citation, Message, Status
from doc2dial.core.document import Span
from doc2dial.core.errors import InputError
from doc2dial.evaluation.dialogue import score
from doc2dial.evaluation.questions import Gold, Question, read_questions
from tests.support.library import policy, write

ASKED = (Message("user", "?"),)


def answer(status, *headings):
    cited = (Citation(1, 0, "a.md", "A", (heading,), 1, "within the 30 days", Span(7, 18)) for heading in headings)
    return Answer(status, "", tuple(cited))


def test_each_figure():
    gold = Gold(("a.md",), ("within 30 days",), ("Grace",))
    pairs = [
        (gold, answer(Status.ANSWERED, "Grace")),
        (gold, answer(Status.NOT_FOUND, "Grace")),
        (gold, answer(Status.CLARIFY, "Other", "grace")),
        (gold, answer(Status.ANSWERED)),
        (None, answer(Status.NOT_FOUND)),
        (None, answer(Status.ANSWERED, "Grace")),
    ]
    assert score([Question(ASKED, one) for one, _ in pairs], [one for _, one in pairs]) == {
        **{"turns": 6, "document_at_1": 75, "section_at_1": 50, "section_at_5": 75, "span_f1": 40},
        **{"wrongly_refused": 25, "asked_back": 25, "rightly_refused": 50},
    }


def test_without_headings_the_section_must_hold_the_spans_and_not_be_too_long():
    gold = Gold(("a.md",), ("30 Days",), longest=20)
    assert [gold.holds("x/a.md", (), text) for text in ("in 30 days", "in 60 days", "in 30 days" * 3)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "line", ["{", '{"messages": []}', '{"messages": [], "gold": null}', '{"messages": [{"role": "x", "content": ""}]}']
)
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(InputError, match="line 2"):
        read_questions(write(tmp_path / "q.jsonl", f"\n{line}"))


def test_the_command_scores_a_file_as_people_save_it(tmp_path):
    write(tmp_path / "documents" / "alder.md", policy("Alder"))
    gold = {"documents": ["alder.md"], "headings": ["2.1 Grace period"], "spans": ["30 days"]}
    row = json.dumps({"messages": [{"role": "user", "content": "How long is the grace period?"}], "gold": gold})
    (tmp_path / "q.jsonl").write_bytes(f"\ufeff{row}\r\n\r\n".encode())
    arguments = ["evaluate", "dialogue", str(tmp_path / "q.jsonl"), str(tmp_path / "documents"), "--json"]
    figures = json.loads(CliRunner().invoke(app, arguments).stdout)
    assert (figures["turns"], figures["section_at_1"], figures["wrongly_refused"]) == (1, 100, 0)
