"""The shipped pair scorer and the decoding rules, on headings whose odds are made up."""

from typing import NamedTuple

import numpy as np
import pytest

from doc2dial.core.blocks import Block, Box, Page, Run, Style
from doc2dial.extraction.structure.decoding import Scorers, decode
from doc2dial.extraction.structure.features import describe
from doc2dial.extraction.structure.model import SHIPPED, load_model
from doc2dial.extraction.structure.opinion import Opinion
from tests.support.pdfs import COVER, HEIGHT, WIDTH

SURE, NEVER = 5.0, -9.0


class Line(NamedTuple):
    text: str
    odds: float = SURE
    size: float = 10
    bold: bool = True
    left: float = 60
    beside: bool = False


BODY = Line(COVER, NEVER, bold=False)


def tree(*lines, lean=-1.0):
    """The bilinear head leans towards the root, or with a positive `lean` towards the latest heading."""
    blocks, top = [], 0
    for line in lines:
        top += 0 if line.beside else 20
        box = Box(2, line.left, top, line.left + 200, top + line.size)
        run = Run(0, len(line.text), Style("Sans", line.size, line.bold), box)
        blocks.append(Block(line.text, page=2, runs=(run,)))
    count = len(lines)
    opinion = Opinion(
        heading=np.array([line.odds for line in lines]),
        title=np.full(count, -50.0),
        ends=np.array([len(line.text) for line in lines]),
        as_child=np.ones((count, 1)),
        as_parent=lean * np.append(np.arange(1, count + 1), 0)[:, None] / count,
    )
    outline = decode(
        describe(tuple(blocks), (Page(WIDTH, HEIGHT),) * 9), opinion, Scorers(load_model(SHIPPED).scorers.pairs)
    )
    return [(heading.level, blocks[heading.block].text) for heading in outline.headings]


def sections(*headings):
    return [line for heading in headings for line in (Line(heading) if isinstance(heading, str) else heading, BODY)]


def levels(*headings, **options):
    return [level for level, _ in tree(*sections(*headings), **options)]


@pytest.mark.parametrize("last", ["c. Mast", "e. Mast", "b. Mast"])
def test_a_sequence_is_siblings_though_it_skips_or_repeats_a_number(last):
    assert levels("a. Hull", "b. Keel", last, lean=1) == [1, 1, 1]


def test_a_sequence_holds_those_that_begin_and_end_between_its_members():
    assert levels("1. Hull", "a. Paint", "b. Planks", "2. Keel") == [1, 2, 2, 1]


def test_a_part_is_not_put_inside_a_sequence_that_runs_through_it():
    assert levels("1. Hull", "PART A Rigging", "2. Mast")[:2] == [1, 1]


def test_a_heading_is_not_put_under_a_plainer_one():
    assert levels("Paint", Line("Keel", size=12), lean=1) == [1, 1]
    assert levels(Line("Paint", bold=False), "Keel", lean=1) == [1, 1]


def test_repeated_column_heads_are_not_headings():
    heads = [Line("Covered", 3), Line("Not covered", 3, left=320, beside=True), BODY]
    names = ["Hull", "Keel", "Mast"]
    assert tree(*(line for name in names for line in (Line(name), *heads))) == [(1, name) for name in names]


def test_a_figures_bare_label_is_no_heading():
    assert tree(*sections("1 Hull", "Figure 3", "2 Mast")) == [(1, "1 Hull"), (1, "2 Mast")]
