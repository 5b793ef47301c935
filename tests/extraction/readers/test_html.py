from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Kind, Metadata
from doc2dial.core.errors import UnreadableFileError
from doc2dial.extraction.readers import read


def blocks(html, encoding="utf-8"):
    return read("a.html", html.encode(encoding)).blocks


def texts(html, encoding="utf-8"):
    return [block.text for block in blocks(html, encoding)]


def test_a_single_h1_is_the_title_and_site_furniture_is_set_aside():
    found = blocks(
        "<title>Site</title><nav><h2>Menu</h2></nav><h1>Home Policy</h1><h2>1<br>Cover</h2>Text"
        "<div role=heading aria-level=3>Fire<a href='#fire'>¶</a></div><footer>Contact</footer>"
    )
    assert [(block.text, block.kind, block.level) for block in found] == [
        ("Menu", Kind.HEADER, None),
        ("Home Policy", Kind.TITLE, None),
        ("1 Cover", Kind.SECTION_TITLE, 1),
        ("Text", Kind.TEXT, None),
        ("Fire", Kind.SECTION_TITLE, 2),
        ("Contact", Kind.FOOTER, None),
    ]


def test_the_title_element_names_a_page_of_several_chapters():
    found = blocks("<title>Rules</title><h1>One</h1><h1 style='display: inline'>Two</h1>")
    assert [(block.text, block.level) for block in found] == [("Rules", None), ("One", 1), ("Two", 1)]


def test_what_a_browser_hides_is_left_out():
    html = """<style>body { display: none } div > .x { display: none } .y { display: none !important }
        !! { display: none } @media print { p { display: none } } p::before { display: none }</style>
        <script>alert("no")</script><!-- no --><p hidden>no</p><p style="visibility: hidden">no</p>
        <div><p class=x>no</p>one<del>no</del></div><p class=y style="display: block">no</p><p class=x>two &amp; <i>3"""
    assert texts(html) == ["one", "two & 3"]


def test_lists_show_their_numbers():
    html = """<ol start=3><li><p>a<ol type=i><li>b<li>c</ol><li value=9>d<li>e</ol><ol reversed><li>f<li>g</ol>
        <ol style="list-style-type: upper-alpha"><li>h</ol><ol style="list-style: none"><li>(1) i</ol><ul><li>j</ul>"""
    assert texts(html) == ["3. a", "i. b", "ii. c", "9. d", "10. e", "2. f", "1. g", "A. h", "(1) i", "• j"]


def test_tables_keep_headers_and_merged_cells():
    caption, table = blocks(
        "<table><caption>Limits</caption><thead><tr><td>Benefit<td colspan=2>Limit</thead>"
        "<tr><td rowspan=9>Dental<td>Adult<td><p>$50<p>a year<tr><td>Child<td>$90</table>"
    )
    cells = {table.text[cell.start : cell.end]: cell[2:] for cell in table.cells}
    assert (caption.text, caption.kind) == ("Limits", Kind.CAPTION)
    assert table.text == "Benefit | Limit\nDental | Adult | $50 a year\nDental | Child | $90"
    assert (cells["Limit"], cells["Dental"]) == ((0, 1, 1, 2, True), (2, 0, 1, 1, False))
    assert cells["Child"][:2] == (2, 1)


def test_layout_tables_give_up_their_text():
    inner = "<table><tr><td>a<td>b<tr><td>c<td>d</table>"
    html = f"<table><tr><td>Logo<td>Name<tr><td>Side<td><h2>Fees</h2>{inner}</table>"
    html += "<table><tr><td>&nbsp;<td>(a)<td>Pay on time.</table>"
    assert texts(html) == ["Logo", "Name", "Side", "Fees", "a | b\nc | d", "(a) Pay on time."]


def test_weight_and_size_come_from_tags_and_css():
    [block] = blocks(
        "<style>.c { font: 700 20px serif }</style>"
        "<p><span class=c>1. Term.</span> It <b>is<b style='font-weight: normal'> set"
    )
    looks = [(block.text[run.start : run.end], run.style.bold, run.style.size) for run in block.runs]
    assert looks == [("1. Term.", True, 15), (" It ", False, 12), ("is", True, 12), (" set", False, 12)]


def test_wrapped_source_joins_and_preformatted_text_keeps_its_paragraphs():
    html = "<p>宽限期为\n  六十日。<br>第二条</p><pre>1. TERM\n\n   It lasts\n   one year.</pre>"
    assert texts(html) == ["宽限期为六十日。", "第二条", "1. TERM", "It lasts one year."]


@pytest.mark.parametrize(
    ("head", "encoding", "text"),
    [
        ('<meta charset="gb2312">', "gb18030", "朱镕"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=big5">', "big5", "寬限"),
        ("<meta charset=iso-8859-1>", "cp1252", "“café”"),
        ("<meta charset=shift_jis>", "shift_jis", "ほけん"),
        ("<meta charset=gbk>", "utf-8-sig", "宽限期"),
        ('<?xml version="1.0" encoding="utf-8"?>', "utf-8", "宽限期"),
        ("<meta charset=gb2312>", "utf-8", "宽限期"),
        ("<meta charset=utf-8>", "gb18030", "宽限期为六十日"),
        ("", "utf-16", "宽限期"),
        ("", "utf-8", "宽限期"),
    ],
)
def test_encodings(head, encoding, text):
    assert texts(f"{head}<p>{text}</p>", encoding) == [text]


def test_no_text_is_lost_after_unclosed_tags_or_the_end_tag():
    assert texts("<font>" * 1500 + "<p>deep</p></body></html><p>late</p>") == ["deep", "late"]


def test_nesting_too_deep_to_parse_is_refused_rather_than_cut():
    with pytest.raises(UnreadableFileError, match="too broken"):
        blocks("<p>early</p>" + "<div>" * 5000 + "lost")


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["p", "b", "div", "h2", "table", "tr", "td", "br", "pre", "/p", "/td", "/table", "/div"]),
            st.text("ab<&保", min_size=1, max_size=5),
        ),
        min_size=1,
    )
)
def test_any_tag_soup_keeps_every_character_once(soup):
    found = blocks("<meta charset=utf-8>" + "".join(f"<{tag}>{escape(text)}" for tag, text in soup))
    kept = "".join(block.text for block in found).translate(dict.fromkeys(map(ord, " |\n")))
    assert sorted(kept) == sorted("".join(text for _, text in soup))


def test_accordions_are_read_unfolded():
    html = "<h2><button aria-controls=a>Can I cancel?</button></h2><div id=a hidden>Yes.</div><button>Print</button>"
    assert texts(html) == ["Can I cancel?", "Yes."]


def test_a_superscript_does_not_run_into_a_number():
    assert texts("$500<sup><a>1</a></sup> from 3<sup>rd</sup> May<sup>2</sup>") == ["$500^1 from 3rd May2"]


def test_a_page_that_is_all_navigation_keeps_its_text():
    assert [(block.text, block.kind) for block in blocks("<nav><p>Rent is due.")] == [("Rent is due.", Kind.TEXT)]


def test_the_pages_title_and_site_are_kept():
    html = '<title>Mooring Rules</title><meta property="og:site_name" content="Harbour Works"><p>Boats moor here.'
    assert read("a.html", html.encode()).metadata == Metadata("Mooring Rules", "", "Harbour Works")


def test_a_cell_across_middle_columns_does_not_shift_the_rest():
    rows = "<tr><th>Benefit<th>A<th>B<th>C<tr><td>Towing<td colspan=2>$5<td>$9"
    assert texts(f"<table>{rows}</table>") == ["Benefit | A | B | C\nTowing | $5 | $5 | $9"]


def test_rows_around_a_nested_table_stay_rows():
    inner = "<table><tr><td>a<td>b<tr><td>c<td>d</table>"
    assert texts(f"<table><tr><td>Term<td>1 year<tr><td>Limits<td>{inner}</table>") == [
        "Term | 1 year",
        "Limits",
        "a | b\nc | d",
    ]


def test_titled_clauses_and_translations_in_a_table_are_paragraphs():
    rule = "We pay for towing to the nearest safe harbour, once a year."
    chinese = "我们每年支付一次拖至最近安全港口的费用。"
    assert texts(f"<table><tr><td>2.1 Towing<td>{rule}<tr><td>2.2 Salvage<td>{rule}</table>")[:2] == [
        "2.1 Towing",
        rule,
    ]
    both = f"<table><tr><td>Towing<td>拖带<tr><td>{rule}<td>{chinese}</table>"
    assert texts(both) == ["Towing", rule, "拖带", chinese]


@pytest.mark.parametrize(
    "style",
    [
        "text-decoration: line-through",
        "color: #fff",
        "color: black; background: #000",
        "opacity: 0",
        "color: rgba(0, 0, 0, 0)",
        "transform: scale(0)",
        "font-size: 0",
        "position: absolute; left: -9999px",
    ],
)
def test_words_that_do_not_show_or_are_struck_are_left_out(style):
    assert texts(f"<p>The excess is <span style='{style}'>$300</span> <s>$400</s> $750.") == ["The excess is $750."]


def test_white_words_are_kept_where_their_ground_is_dark_or_unknown():
    assert texts("<div style='background: navy'><p style='color: white'>Claims</div>") == ["Claims"]
    assert texts("<link rel=stylesheet href=a.css><p style='color: white'>Claims") == ["Claims"]


def test_form_controls_symbols_and_fractions_show_their_values():
    html = "<p>Boat: <input value=Kittiwake><p><input type=checkbox checked>Yes <input type=radio>No"
    html += "<p><select><option>Inland<option selected>Ocean</select><p><font face=Wingdings>ü</font>"
    html += "<p>66<math><mfrac><mn>2</mn><mn>3</mn></mfrac></math>%"
    assert texts(html) == ["Boat: Kittiwake", "☒ Yes ☐ No", "Ocean", "✓", "66 2/3%"]


def test_a_raised_numerator_is_no_exponent():
    assert texts("<p>66<sup>2</sup>/<sub>3</sub>% of 10<sup>3</sup>") == ["66 2/3% of 10^3"]
