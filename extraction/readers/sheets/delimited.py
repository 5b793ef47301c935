"""The cells of a CSV file, whatever its separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from doc2dial.extraction.readers.sheets.layout import SheetCell

_SEPARATORS = "\t;|,"  # in a tie the first wins, since commas also stand in numbers and sentences
_DECLARED = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)  # Excel's way to name the separator
_SAMPLE_ROWS = 200
_AS_TEXT = re.compile(r'="(.*)"')  # keeps Excel from taking 007 for a number
csv.field_size_limit(2**31 - 1)


def delimited_cells(text: str) -> list[SheetCell]:
    text = text.removesuffix("\x1a")
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda each: _regularity(text, each))
    rows = _rows(text, separator) if _regularity(text, separator) else _rows(text, "\t")
    return [
        SheetCell(row, column, quoted[1] if (quoted := _AS_TEXT.fullmatch(value)) else value)
        for row, values in enumerate(rows)
        for column, value in enumerate(values)
    ]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _regularity(text: str, separator: str) -> int:
    """Score a separator by the rows that it cuts, and that it cuts alike. `csv.Sniffer` fails on title rows."""
    rows = [row for row in islice(filter(any, _rows(text, separator)), _SAMPLE_ROWS) if len(row) > 1]
    usual = max(Counter(map(len, rows)).values(), default=0)
    return len(rows) + usual
