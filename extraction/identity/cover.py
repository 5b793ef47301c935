"""The lines at the top of a document's first pages, with those of one title joined."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from doc2dial.core.blocks import Block, Run, Style
from doc2dial.core.text import fold, is_chinese, letters
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.identity.words import KIND, LEGAL_FORMS
from doc2dial.extraction.structure.heuristic import PROSE, body_style

LONGEST_LINE = 220
_PAGES = 3
_BLOCKS = 12  # on each page; the first page has twice as many, and all that are very large
_VERY_LARGE = 2.0  # times the body's size
_DISPLAY_SIZE = 1.15
_BODY_BLOCKS = 240
_SAME_SIZE = 0.08
_LINE_GAP = 1.3  # ems between the lines of one title
_MARK_CHARACTERS = 2  # of a footnote's mark, which is also small
_MARK_SIZE = 0.7
_SHORTEST_TRANSLATION = 8
_SPACED_LETTERS = re.compile(r"(?:\S ){5,}\S")


class CoverLine(NamedTuple):
    """A line of a cover. `size` is a multiple of the body's, and `page` counts the pages that have text from 0."""

    text: str
    size: float
    bold: bool
    page: int


class _Piece(NamedTuple):
    text: str
    runs: Sequence[Run] = ()


def cover_lines(blocks: Sequence[Block], text: str) -> Iterator[CoverLine]:
    """The first pages' lines. A paragraph or table gives a line with no text. `text` is the whole document's."""
    body = body_style(blocks[:_BODY_BLOCKS])
    for number, (_, page) in enumerate(islice(groupby(blocks, lambda block: block.page), _PAGES)):
        shown = [block for at, block in enumerate(page) if _is_shown(block, at, number, body)]
        for words, runs in _joined([piece for block in shown for piece in _pieces(block)], body):
            style = runs[0].style if runs else body
            yield CoverLine(
                _unspaced(words, text), style.size / max(body.size, 1), style.bold and not body.bold, number
            )


def _is_shown(block: Block, position: int, page: int, body: Style) -> bool:
    very_large = bool(block.runs) and block.runs[0].style.size > _VERY_LARGE * body.size
    return position < _BLOCKS if page else position < 2 * _BLOCKS or (very_large and position < _BODY_BLOCKS)


def _pieces(block: Block) -> list[_Piece]:
    """The block's text cut where a line changes size, without the marks of footnotes at its ends."""
    if block.kind not in PROSE or len(block.text) > LONGEST_LINE:
        return [_Piece("")]
    largest = max((run.style.size for run in block.runs), default=0)
    groups: list[list[Run]] = []
    for run in block.runs:
        if run.end - run.start <= _MARK_CHARACTERS and run.style.size < _MARK_SIZE * largest:
            continue
        if groups and (_same_size(groups[-1][0].style, run.style) or not _is_below(run, groups[-1][-1])):
            groups[-1].append(run)
        else:
            groups.append([run])
    pieces = [_Piece(tidy(block.text[runs[0].start : runs[-1].end]), runs) for runs in groups]
    return pieces or [_Piece(tidy(block.text))]


def _joined(pieces: Sequence[_Piece], body: Style) -> list[_Piece]:
    lines: list[_Piece] = []
    for piece in pieces:
        if (
            lines
            and lines[-1].runs
            and piece.runs
            and _is_set_with(lines[-1], piece, body)
            and _reads_on(lines[-1].text, piece.text)
        ):
            above = lines.pop()
            piece = _Piece(tidy(f"{above.text} {piece.text}"), [*above.runs, *piece.runs])
        lines.append(piece)
    return lines


def _is_set_with(above: _Piece, piece: _Piece, body: Style) -> bool:
    """Whether the piece is close under the one above, in the same display type."""
    last, run = above.runs[-1], piece.runs[0]
    close = last.box and run.box and abs(run.box.top - last.box.bottom) < _LINE_GAP * run.style.size
    alike = _same_size(last.style, run.style) and last.style.bold == run.style.bold
    return bool(close) and alike and run.style.size >= _DISPLAY_SIZE * body.size


def _reads_on(above: str, text: str) -> bool:
    """Whether `text` continues the line above, which it does not after "Ltd", "Policy" or a change of language."""
    folded = fold(above)
    names_company = folded.endswith(("公司", "号")) or letters(folded.rpartition(" ")[2]) in LEGAL_FORMS
    names_kind = any(match.end() == len(folded) for match in KIND.finditer(folded)) and not KIND.match(fold(text))
    translated = is_chinese(above) != is_chinese(text) and min(len(above), len(text)) > _SHORTEST_TRANSLATION
    return not (names_company or names_kind or translated) and len(above) < LONGEST_LINE / 2


def _unspaced(line: str, text: str) -> str:
    """Close up a letter-spaced line ("T E R M S"), keeping the spaces that the text has between those words."""
    if not _SPACED_LETTERS.fullmatch(line):
        return line
    usual = min(re.findall(" ?".join(map(re.escape, line.split())), text, re.IGNORECASE), key=len, default=line)
    return usual if usual != line else line.replace(" ", "")


def _same_size(one: Style, other: Style) -> bool:
    return abs(one.size - other.size) <= _SAME_SIZE * one.size


def _is_below(run: Run, above: Run) -> bool:
    return bool(above.box and run.box and (run.box.top + run.box.bottom) / 2 > above.box.bottom)
