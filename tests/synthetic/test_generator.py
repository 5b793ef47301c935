import json
import re
import subprocess
import sys
from random import Random

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from doc2dial.cli.train import app
from doc2dial.core.errors import InputError
from doc2dial.synthetic import generate, make_document
from doc2dial.synthetic.house import house_from, random_house
from doc2dial.synthetic.manuscript import parse_manuscript
from doc2dial.synthetic.real_text import passages, read_real_text
from doc2dial.synthetic.typeset import typeset
from doc2dial.synthetic.writer import write_manuscript


def page_texts(pdf):
    document = pypdfium2.PdfDocument(pdf)
    return ["".join(page.get_textpage().get_text_range().split()) for page in document]


def printed(text, **house):
    return typeset(parse_manuscript(text.splitlines()), house_from({"language": "en", "genre": "policy"} | house))


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_labels_make_a_tree_of_what_is_on_the_pages(number):
    pdf, labels = make_document(0, number, {})
    pages, levels = page_texts(pdf), [heading["level"] for heading in labels["headings"]]
    assert len(pages) == labels["pages"]
    assert len(levels) >= 3
    assert all(level <= before + 1 for before, level in zip([0, *levels], levels, strict=False))
    for heading in labels["headings"]:
        # A margin heading may run over the page, and its number may be stored apart.
        assert set("".join(heading["text"].split())[:2]) <= set(pages[heading["page"] - 1])
        assert set("".join(heading["text"].split())) <= set("".join(pages[heading["page"] - 1 :][:2]) + "-")


WITHOUT_FONTS = """
import ctypes, sys, pypdfium2, pypdfium2.raw as raw
raw.FPDF_DestroyLibrary()
folders = (ctypes.c_char_p * 2)(sys.argv[1].encode(), None)
folders = ctypes.cast(folders, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
raw.FPDF_InitLibraryWithConfig(raw.FPDF_LIBRARY_CONFIG(version=2, m_pUserFontPaths=folders))
pages = pypdfium2.PdfDocument(sys.stdin.buffer.read())
sys.stdout.buffer.write("".join(page.get_textpage().get_text_range() for page in pages).encode())
"""


def test_lone_characters_are_in_the_text_on_a_machine_without_chinese_fonts(tmp_path):
    pdf, labels = make_document(0, 314, {})
    text = subprocess.check_output([sys.executable, "-c", WITHOUT_FONTS, tmp_path], input=pdf).decode()
    assert labels["headings"][1]["text"][0] == "①"
    assert "".join(text.split()) == "".join(page_texts(pdf))
    assert "①" in text


def test_every_style_is_written_with_no_template_left_unfilled():
    styles = set()
    for seed in range(300):
        style, house = random_house(random := Random(seed))
        styles.add(style)
        text = "\n".join(part.text for part in write_manuscript(house, {}, random))
        assert not re.findall(r"[<>{}\[\]].{0,30}", text)
    assert len(styles) > 20


def test_only_titled_clauses_and_articles_are_labelled():
    levels = {
        "1": {"number": "ARTICLE {I}", "place": "stacked", "case": "upper"},
        "2": {"number": "{path}", "place": "run_in", "ending": ". "},
    }
    result = printed(
        "heading0: Lease\nheading1: Rent\nnumbered2: It is due monthly.\nskip2:\nheading2: Late Fees\nThey are 2%.\n"
        "item1: (a)|Cheques\nheading0: Rider\nheading1: Pets",
        **levels,
    )
    assert [(heading.text, heading.level, heading.page) for heading in result.headings] == [
        ("Lease", 0, 1),
        ("ARTICLE I RENT", 1, 1),
        ("1.3 Late Fees", 2, 1),
        ("Rider", 0, 2),
        ("ARTICLE I PETS", 1, 2),
    ]
    assert "1.1Itisduemonthly.1.3LateFees.Theyare2%.(a)Cheques" in page_texts(result.pdf)[0]


def test_the_contents_give_true_page_numbers():
    text = "contents1: Contents\npage:\nheading1: Cover\nheading1: Claims\npage:\nheading1: Law"
    result = printed(text, **{"1": {"number": "{A}."}})
    assert re.findall(r"([A-C]\.\w+)\.+(\d)", page_texts(result.pdf)[0]) == [
        ("A.Cover", "2"),
        ("B.Claims", "2"),
        ("C.Law", "3"),
    ]


@pytest.mark.parametrize(
    ("text", "language", "markdown", "title", "sentence"),
    [
        (" 4.2 Late Payment. {}", "en", False, "Late Payment", "Interest runs from the day after it is due."),
        ("4.2 \n 宽限期 \n{}", "zh", False, "宽限期", "到期未交费的，次日起六十日为宽限期。"),
        ("# Guide\n## Who can apply?\n{}", "en", True, "Who can apply?", "Anyone who lives in the city can apply."),
    ],
)
def test_outlines_are_recovered_from_real_text(text, language, markdown, title, sentence):
    [passage] = passages(text.format(sentence), language, markdown)
    assert passage.title == title
    assert passage.sentences[0].startswith(sentence)


def test_wording_comes_from_the_text_folder(tmp_path):
    (tmp_path / "a.txt").write_text("Terms. 1. Zebra Crossing. The zebra shall cross the road with care.")
    real_text = read_real_text([tmp_path])
    labels = [make_document(0, number, real_text)[1] for number in range(8)]
    assert "zebra crossing" in json.dumps(labels).lower()


def test_a_text_folder_with_no_text_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no \.txt"):
        next(generate(tmp_path / "out", 1, texts=[tmp_path]))


def test_the_command_gives_the_same_files_for_the_same_seed(tmp_path):
    def run(name, seed):
        result = CliRunner().invoke(app, ["generate", str(tmp_path / name), "--count", "3", "--seed", seed])
        assert result.exit_code == 0
        return [path.read_bytes() for path in sorted((tmp_path / name).iterdir())]

    first = run("a", "1")
    assert len(first) == 6
    assert first == run("b", "1") != run("c", "2")
