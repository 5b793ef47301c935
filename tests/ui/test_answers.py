from datetime import UTC, datetime

import lxml.html
import pytest

from doc2dial.core.answer import Answer, Citation, Finding, Quotation, QuotedLine, Row, Stance, Status
from doc2dial.core.document import Span
from doc2dial.library import StoredTurn
from doc2dial.ui.answers import layout
from doc2dial.ui.rendering import render

LINES = [
    ("paragraph", "We do not pay for:"),
    ("item", "(a) <b>wear</b>;"),
    ("item", "(b) damp."),
    ("header", "Plan | Excess"),
    ("row", "Basic | $500"),
    ("row", "Plus | $100"),
]
TEXT = "\n".join(text for _, text in LINES)


def span_of(words):
    return Span(TEXT.index(words), TEXT.index(words) + len(words))


def quotation(key=1, title="Alder"):
    lines = (QuotedLine(kind, text, span_of(text), tuple(text.split(" | ")) * ("|" in text)) for kind, text in LINES)
    return Quotation(key, 2, title, ("Limits",), 3, tuple(lines))


def shown(status=Status.ANSWERED, words="$100", **fields):
    results = (Citation(1, 2, "alder.md", "Alder", ("Limits",), 3, TEXT, span_of(words)),)
    answer = Answer(status, "This text is only for copying.", results, **fields)
    turn = StoredTurn("t", "c", 0, "Q?", answer, 0, datetime.now(UTC))
    return lxml.html.fromstring(render("en", "answer.turn", turn=turn, layout=layout(answer)))


def texts(element, path):
    return [" ".join(each.text_content().split()) for each in element.xpath(path)]


def test_lists_and_tables_keep_their_shape_and_the_answering_row_is_lit():
    turn = shown(lead="$100", quotations=(quotation(),))
    assert texts(turn, "//li") == ["(a) <b>wear</b>;", "(b) damp."]
    assert texts(turn, "//th") == ["Plan", "Excess"]
    assert texts(turn, "//tr[@class='lit']/td") == ["Plus", "$100"]
    assert "only for copying" not in turn.text_content()
    assert texts(shown(words="damp", quotations=(quotation(),)), "//mark") == ["damp"]


def test_closest_clauses_have_nothing_marked_and_open_as_the_nearest():
    turn = shown(Status.NOT_FOUND, message="No clear answer.", quotations=(quotation(),))
    assert turn.xpath("//mark | //*[@class='lit'] | //@data-start") == []
    assert turn.xpath("//button[@class='source']/@data-nearest") == ["true"]
    assert turn.xpath("//button[@class='source']/@data-around") == ["0"]


@pytest.mark.parametrize("documents", [2, 5])
def test_a_few_documents_get_a_column_each_and_many_get_a_row_each(documents):
    first = Row(1, "Alder", Finding.STATED, "Excess", "$100", Stance.COVERED, (quotation(),), result=0)
    rest = [Row(key, f"Plan {key}", Finding.NOT_STATED, "Excess") for key in range(2, documents + 1)]
    turn = shown(rows=(first, *rest))
    scope = "col" if documents == 2 else "row"
    titles = texts(turn, f"//table[@class]/*/tr/th[@scope='{scope}'] | //table[@class]/tr/th[@scope='{scope}']")
    assert titles == ["Alder", *(row.title for row in rest)]
    assert texts(turn, "//p[@class='value']") == ["Covered $100"]
    assert texts(turn, "//td[@class='not_stated']") == ["Not stated"] * len(rest)
