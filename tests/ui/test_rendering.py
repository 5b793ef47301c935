import re
from string import Formatter

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.requests import HTTPConnection

from doc2dial.core.blocks import Cell
from doc2dial.core.document import Document, Section, Span
from doc2dial.store.activity import Action
from doc2dial.ui.contents import SIBLINGS_AT_ONCE, Contents
from doc2dial.ui.marks import WINDOW_CHARACTERS, Mark, body, pieces, window
from doc2dial.ui.plain_pages import login_page
from doc2dial.ui.rendering import FOLDER, render
from doc2dial.ui.strings import language_of, strings


@given(st.text("ab <>&\"'{}$宽𠀀", min_size=1, max_size=30), st.data())
def test_overlapping_marks_keep_the_text_and_mark_the_answer_exactly(text, data):
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(lambda two: Span(*sorted(two)))
    answer, facts = data.draw(spans), data.draw(st.lists(spans, max_size=4))
    marks = [Mark(answer), *(Mark(span, f'"<{number}>') for number, span in enumerate(facts))]
    html = render("en", "evidence.marked", pieces=pieces(text, Span(0, len(text)), marks))
    shown = lxml.html.fromstring(f"<p>^{html}$</p>")
    assert shown.text_content() == f"^{text}$"
    assert "".join(mark.text for mark in shown.iter("mark")) == answer.of(text)
    assert sorted(shown.xpath("//@aria-label")) == [mark.label for mark in marks[1:]]


def test_a_table_stands_between_its_paragraphs_with_its_holes_filled():
    text = "Before.\nPlan | Fee\n5\nAfter."
    cells = (Cell(8, 12, 0, 0, header=True), Cell(15, 18, 0, 1, header=True), Cell(19, 20, 1, 1))
    before, table, after = body(Section(0, (), text, tables=(cells,)), Span(0, len(text)), [Mark(Span(19, 20))])
    assert (before.pieces[0].text, after.pieces[0].text) == ("Before.", "After.")
    assert [["".join(one.text for one in cut) for _, cut in row] for row in table.rows] == [["Plan", "Fee"], ["", "5"]]
    assert table.rows[1][1][1][0].answer


@pytest.mark.parametrize("line", ["A line of text.\n", "no break "])
def test_all_of_a_very_long_section_can_be_reached(line):
    text = line * 20_000
    shown = window(text, 0)
    assert shown.start == 0
    while shown.end < len(text):
        earlier, shown = shown, window(text, shown.end)
        assert shown.start <= earlier.end < shown.end <= shown.start + 1.2 * WINDOW_CHARACTERS


@given(st.integers(0, 1999))
def test_contents_unfold_along_the_path_and_stay_small(index):
    sections = tuple(
        Section(at, ("h",), "", parent=None if at % 1000 == 0 else at // 1000 * 1000) for at in range(2000)
    )
    contents = Contents(Document("a", "A", sections))
    html = render("en", "evidence.nodes", branch=contents.unfolded(contents.path_to(index)), selected=index)
    tree = lxml.html.fromstring(f"<ul>{html}</ul>")
    assert tree.xpath("//*[@aria-selected]/@data-section") == [str(index)]
    assert len(tree.xpath("//*[@data-section]")) == 2 + SIBLINGS_AT_ONCE


def test_every_logged_action_has_its_words():
    assert {f"did_{action}" for action in Action} <= strings("en").keys()


def test_both_languages_have_every_string_with_the_same_fields():
    def fields(language):
        words = {name: text for name, text in strings(language).items() if not name.endswith("_one")}
        return {name: {field for _, field, _, _ in Formatter().parse(text) if field} for name, text in words.items()}

    assert fields("en") == fields("zh")
    sources = "".join(path.read_text("utf-8") for end in ("py", "js", "html") for path in FOLDER.rglob(f"*.{end}"))
    assert set(re.findall(r"""\bsay\(["']([a-z_]+)["'][,)]""", sources)) <= set(strings("zh"))


@pytest.mark.parametrize(
    ("headers", "language"),
    [
        ({}, "en"),
        ({"accept-language": "fr;q=1, zh-TW;q=0.8, en;q=0.5"}, "zh"),
        ({"accept-language": "zh-CN", "cookie": "doc2dial_language=en"}, "en"),
        ({"cookie": "doc2dial_language=../x"}, "en"),
    ],
)
def test_the_language_is_the_chosen_one_or_the_browsers(headers, language):
    scope = {"type": "http", "headers": [(name.encode(), value.encode()) for name, value in headers.items()]}
    assert language_of(HTTPConnection(scope)) == language


def test_the_login_page_is_a_plain_form_that_shows_its_error_as_text():
    page = lxml.html.fromstring(login_page("zh", "rae", "<b>no</b>"))
    (form,) = page.forms
    assert (form.method, dict(form.fields)) == ("POST", {"name": "rae", "password": None})
    assert page.xpath("//*[@role='alert']/text()") == ["<b>no</b>"]
