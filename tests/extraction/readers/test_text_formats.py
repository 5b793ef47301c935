import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Kind
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers import read

TRADITIONAL = (
    "第一條 寬限期間\n分期繳納的保險費到期未交付時，自次日起三十日內為寬限期間。\n"
    "第二條 契約終止\n要保人得隨時終止本契約。\n"
)


def texts(name, data):
    return [block.text for block in read(name, data).blocks]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "big5"])
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_every_encoding_and_line_end_reads_as_utf8(name, encoding):
    assert texts(name, TRADITIONAL.replace("\n", "\r\n").encode(encoding)) == texts(name, TRADITIONAL.encode())


def test_wrapped_lines_join_and_items_start_blocks():
    text = "1. Term\nThis agreement lasts for two years from the day\non which it is signed.\n2. Fees\nNone are due."
    assert texts("a.txt", text.encode()) == [
        "1. Term",
        "This agreement lasts for two years from the day on which it is signed.",
        "2. Fees",
        "None are due.",
    ]


@given(st.text("abc AB.\n1(宽限期。", min_size=1).filter(str.strip))
def test_plain_text_loses_no_character(text):
    assert "".join("".join(texts("a.txt", text.encode("utf-8-sig"))).split()) == "".join(text.split())


def test_markdown_title_headings_lists_and_tables():
    source = "# Plan\n\n## Fees\n\n3. **Pay** now\n4. 以后，\n再付\n\n| Item | Limit |\n|-|-|\n| Room | $90 |\n"
    title, heading, first, second, table = read("a.md", source.encode()).blocks
    assert (title.kind, heading.level) == (Kind.TITLE, 1)
    assert (first.text, second.text) == ("3. Pay now", "4. 以后，再付")
    assert [first.text[run.start : run.end] for run in first.runs if run.style.bold] == ["Pay"]
    assert [(table.text[c.start : c.end], c.header) for c in table.cells if c.column] == [
        ("Limit", True),
        ("$90", False),
    ]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n", "no text"),
        ("a.xyz", b"x", "kind"),
        ("a.txt", bytes(range(256)), "not a text"),
    ],
)
def test_bad_files_name_their_cause(name, data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(name, data)


def test_limits():
    with pytest.raises(LimitError, match="1 MB"):
        read("a.txt", b"a " * 600_000, Limits(file_megabytes=1))
    with pytest.raises(LimitError, match="1 pages"):
        read("a.txt", b"a " * 3000, Limits(pages=1))


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_no_break_spaces_read_as_spaces(name):
    assert texts(name, "Rent\xa0is\xa0due.".encode()) == ["Rent is due."]


def test_markdown_front_matter_is_no_heading():
    front, title, heading = read("a.md", b"---\r\nowner: legal\r\ntags: [a]\r\n---\r\n# Plan\r\n## Fees").blocks
    assert (front.kind, title.kind, heading.level) == (Kind.HEADER, Kind.TITLE, 1)


def test_markdown_reads_html_tables_and_comments_but_keeps_blanks():
    source = "<!-- draft -->\n\nDear <name>\n\n<table><tr><td>a<td>b<tr><td>c<td>d</table>\n\n|x<br>y|z|\n|-|-|"
    assert texts("a.md", source.encode()) == ["Dear <name>", "a | b\nc | d", "x y | z"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("等待期：30天", "gb18030"),
        ("保險條款", "cp950"),
        ("投保年齡為十八～六十歲，保額‧保費另訂。", "cp950"),
        ("It’s due", "cp1252"),
        ("|p1|£1|p2|2|p3|3|", "cp1252"),
        ("|p1|$1|p2|$2|p3|$3|", "ascii"),
    ],
)
def test_a_very_short_file_is_decoded(text, encoding):
    assert texts("a.txt", text.encode(encoding)) == [text]


def test_a_stray_byte_costs_only_itself():
    assert texts("a.txt", TRADITIONAL.encode() + b"\xa3") == [*TRADITIONAL.splitlines(), "\ufffd"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.3\n1 0 obj", "a PDF"),
        (rb"{\rtf1 Rent}", "Rich Text"),
        ("Льготный период составляет 30 дней.".encode("cp1251"), "UTF-8"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_what_would_read_as_garbage_is_refused(name, data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(name, data)


@pytest.mark.parametrize(
    "lines",
    [
        ["Insurer: Brightwater Mutual Insurance", "Excess: 250 dollars for each claim"],
        ["Plan      Sum insured    Deductible", "Silver    $50,000        $1,000"],
        ["您可以在收到本合同之后的十五日之内要求解除本合同。", "责任免除", "战争。"],
        ["第一条 总则", "本合同为期一年。", "第二条 费用", "按年交纳。"],
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_lines_that_were_not_wrapped_stay_apart(name, lines):
    assert texts(name, "\n".join(lines).encode()) == lines


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_line_may_wrap_before_a_reference_or_after_a_hyphen(name):
    text = (
        "Late sums bear interest at the rate set in Section\n4.2 of the schedule, and each deposit is non-\nrefundable."
    )
    assert texts(name, text.encode()) == [text.replace("-\n", "-").replace("\n", " ")]


def test_markdown_keeps_notes_typed_numbers_and_deep_lists():
    assert texts("a.md", "[^1]: 见附表\n\n[site]: https://example.org\n\n4. a\n6. b".encode()) == [
        "[^1]: 见附表",
        "4. a",
        "6. b",
    ]
    assert texts("a.md", b"1. a\n1. b") == ["1. a", "2. b"]
    assert len(texts("a.md", "".join(f"{'  ' * depth}- x\n" for depth in range(14)).encode())) == 14


def test_markdown_shows_no_formatting_tags():
    assert texts("a.md", b'<p align="center">Plan</p>\n\nPay <b>now</b>') == ["Plan", "Pay now"]


@pytest.mark.parametrize("opening", ["  ", "> "])
def test_markdown_nested_past_the_parsers_limit_loses_nothing(opening):
    items = "".join(f"{opening * depth}- item{depth}\n" for depth in range(130))
    blocks = read("a.md", f"{items}\n## Claims\n\nTell us at once.".encode()).blocks
    words = " ".join(block.text for block in blocks).split()
    assert [word for word in words if word.startswith("item")] == [f"item{depth}" for depth in range(130)]
    assert [(block.text, block.level) for block in blocks[-2:]] == [("Claims", 2), ("Tell us at once.", None)]


@pytest.mark.parametrize("struck", ["~~$300~~", "<del>$300</del>", '<span style="display: none">$300</span>'])
def test_struck_and_hidden_markdown_is_left_out(struck):
    text = f"The excess for <name> is {struck} $750.\n\n- [x] Towing\n- [ ] Racing\n\n|a|b|\n|-|-|\n|c|{struck} $9|"
    assert [block.text for block in read("a.md", text.encode()).blocks] == [
        "The excess for <name> is $750.",
        "☒ Towing",
        "☐ Racing",
        "a | b\nc | $9",
    ]


def test_a_tex_fraction_in_markdown_is_written_on_one_line():
    [block] = read("a.md", rb"We refund $\frac{1}{12}$ of $50, up to $66\frac{2}{3}$%.").blocks
    assert block.text == "We refund 1/12 of $50, up to 66 2/3%."
