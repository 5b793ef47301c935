"""A document before it has a look: parts in order, each with a role.

As text, a manuscript has one part a line: `role: words`, or only the words for a paragraph. `**` marks bold,
`__` underline, and `|` parts cells.

    heading1: Premiums        numbered by the house; level 0 heads one of several articles in the file
    unnumbered1: Schedule     a heading that takes no number
    foreword1: Reader's guide a heading before the contents, in a type of its own
    numbered2: We will ...    a paragraph that takes the level's number, and is no heading
    skip2:                    a number left out
    item1: (a)|words          a list item and its depth
    row: a|b                  a table's row; the first of a table is its header
    pair: left|right          cells with no ruling
    facing: a|b               paragraphs in the right column, beside the last clause
    label2: words             set as a heading of that level, though it is none
    display4: words           in the accent colour, and larger by that many tenths
    box: label|words          a shaded or outlined box
    leader: words|3           words, dots and a reference
    contents2: Contents       that heading, and the entries down to a level
    title, subtitle, centre, right, flush, stressed, small, footnote, gap, rule, page, columns
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

_PART = re.compile(r"([a-z]+)(\d?):(?: (.*))?")


class ManuscriptPart(NamedTuple):
    role: str
    text: str = ""
    level: int = 0


def parse_manuscript(lines: Iterable[str]) -> list[ManuscriptPart]:
    matches = ((line, _PART.fullmatch(line)) for line in lines if line.strip())
    return [
        ManuscriptPart(match[1], match[3] or "", int(match[2] or 0)) if match else ManuscriptPart("text", line)
        for line, match in matches
    ]
