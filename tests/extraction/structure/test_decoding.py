"""What decoding puts right when the models are wrong. Their opinion is made up here, so that it is always wrong."""

from typing import NamedTuple

import numpy as np
import pytest

from doc2dial.core.blocks import Block, Box, Kind, Page, Run, Style
from doc2dial.extraction.structure.decoding import decode
from doc2dial.extraction.structure.features import describe
from doc2dial.extraction.structure.opinion import Opinion
from tests.support.pdfs import COVER, HEIGHT, WIDTH

SURE, DOUBTED, NEVER = 5.0, -2.0, -9.0


class Line(NamedTuple):
    text: str
    odds: float = SURE
    size: float = 10
    bold: bool = True
    left: float = 60
    page: int = 2
    kind: Kind = Kind.TEXT
    beside: bool = False


BODY = Line(COVER, NEVER, bold=False)


def tree(*lines, lean=-1.0):
    """The network leans towards the root, or with a positive `lean` towards the latest heading."""
    blocks, top = [], 0
    for line in lines:
        top += 0 if line.beside else 20
        box = Box(line.page, line.left, top, line.left + 200, top + line.size)
        run = Run(0, len(line.text), Style("Sans", line.size, line.bold), box)
        blocks.append(Block(line.text, line.kind, page=line.page, runs=(run,)))
    count = len(lines)
    opinion = Opinion(
        heading=np.array([line.odds for line in lines]),
        title=np.full(count, -50.0),
        ends=np.array([len(line.text) for line in lines]),
        as_child=np.ones((count, 1)),
        as_parent=lean * np.append(np.arange(1, count + 1), 0)[:, None] / count,
    )
    outline = decode(describe(tuple(blocks), (Page(WIDTH, HEIGHT),) * 9), opinion, None)
    return [(heading.level, blocks[heading.block].text) for heading in outline.headings]


def sections(*headings):
    return [line for heading in headings for line in (Line(heading) if isinstance(heading, str) else heading, BODY)]


def levels(*headings, **options):
    return [level for level, _ in tree(*sections(*headings), **options)]


@pytest.mark.parametrize("last", ["c. Mast", "e. Mast", "b. Mast"])
def test_a_sequence_is_siblings_though_it_skips_or_repeats_a_number(last):
    assert levels("a. Hull", "b. Keel", last, lean=1) == [1, 1, 1]


def test_a_sequence_is_siblings_though_its_punctuation_changes():
    assert levels("1. Hull", "2) Keel", "3. Mast", lean=1) == [1, 1, 1]


def test_a_sequence_holds_those_that_begin_and_end_between_its_members():
    assert levels("1. Hull", "a. Paint", "b. Planks", "2. Keel") == [1, 2, 2, 1]


def test_a_part_is_not_put_inside_a_sequence_that_runs_through_it():
    assert levels("1. Hull", "PART A Rigging", "2. Mast")[:2] == [1, 1]


def test_numbers_that_start_again_further_in_are_children():
    assert levels("1. Hull", "2. Extras", Line("1. Towing", left=90), Line("2. Storage", left=90)) == [1, 1, 2, 2]


def test_a_heading_is_not_put_under_a_plainer_one():
    assert levels("Paint", Line("Keel", size=12), lean=1) == [1, 1]
    assert levels(Line("Paint", bold=False), "Keel", lean=1) == [1, 1]


def test_a_doubted_member_of_a_sure_sequence_is_a_heading_if_it_looks_alike():
    assert levels("1. Hull", Line("2. Keel", DOUBTED), "3. Mast") == [1, 1, 1]
    assert levels("1. Hull", Line("2. Keel", DOUBTED, bold=False)) == [1]


def test_a_displayed_name_takes_the_policy_from_the_covering_letter():
    letter = [Line("Contacting us", page=1), BODY._replace(page=1)]
    name = Line("POLICY PROVISIONS", -3, size=13)
    assert tree(*letter, name, *sections("1. Hull", "2. Keel"), lean=1) == [
        *((1, "Contacting us"), (1, "POLICY PROVISIONS")),
        *((2, "1. Hull"), (2, "2. Keel")),
    ]


def test_repeated_column_heads_are_not_headings():
    heads = [Line("Covered", 3), Line("Not covered", 3, left=320, beside=True), BODY]
    names = ["Hull", "Keel", "Mast"]
    assert tree(*(line for name in names for line in (Line(name), *heads))) == [(1, name) for name in names]


def test_a_page_number_in_the_middle_of_a_page_is_not_a_heading():
    assert levels("Hull", Line("3", 3), "Keel") == [1, 1]


@pytest.mark.parametrize(
    ("inner", "expected"),
    [({"left": 80}, [1, 2, 2, 1]), ({"bold": False}, [1, 2, 2, 1]), ({"left": 320}, [1, 1, 1, 1])],
)
def test_the_contents_page_gives_levels_to_headings_of_one_style(inner, expected):
    entries = [("Boats 1", {}), ("Hull 1", inner), ("Keel .... 2", inner), ("Trailers 3", {})]
    contents = [Line(text, NEVER, page=1, kind=Kind.CONTENTS_ENTRY, **look) for text, look in entries]
    pages = {"Boats and Tenders": 2, "Hull": 2, "Keel": 3, "Trailers": 4}
    lines = [line._replace(page=page) for name, page in pages.items() for line in sections(name)]
    assert [level for level, _ in tree(*contents, *lines)] == expected
