"""When a document was issued, and which edition it says it is."""

import re
from collections.abc import Iterable, Iterator

from doc2dial.core.text import fold, fold_aligned
from doc2dial.core.values.dates import dates
from doc2dial.extraction.identity.name_evidence import NameEvidence
from doc2dial.extraction.identity.words import EDITION, MONTHS, YEAR

_OPENING = 2500
_BEFORE = 30  # characters before a date in which a word such as "revised" counts
_AFTER = 60
_SHORT_LINE = 30
_YEAR_ALONE = re.compile(rf"(?<!of ){YEAR.pattern}(?![-/.]\d)年?")
_MONTH_FORMS = (
    re.compile(rf"\b(?P<month>{'|'.join(MONTHS)})[a-z]{{0,6}}[ .,-]{{0,2}}(?P<year>(?:19|20)\d\d)(?!\d)"),
    re.compile(r"(?<![\d/])(?P<month>[01]?\d)/(?P<year>20\d\d)(?!\d)"),
    re.compile(r"(?P<year>(?:19|20)\d\d) ?[年.] ?(?P<month>[01]?\d)(?: ?月|$)"),
)
_ISSUED_BEFORE = re.compile(
    r"(?:updated?|revised|rev\b|amended|effective|issued?|published|dated?|edition|version|prepared"
    r"|as (?:of|at)|on or after"
    r"|(?:发布|更新|生效|修订|印发|实施)(?:日期|时间)|^日期|版本)\W*(?:(?:on|from|of|as|date|in)\W+)*$"
)
_ISSUED_AFTER = re.compile(r"[^\n。\d]{0,3}(?:[^\n。]*?(?:通过|修正|修订|发布|公布)|起?(?:施行|实施|生效))| edition|版")
_EDITION_AFTER = re.compile(" edition|版|修[订正]")
_WORDS = re.compile(r"[^\W\d_]{3}|[至到]")
_FILED_IN = re.compile(r"[\[〔【(]((?:19|20)\d\d)[\]〕】)][^\n]{0,12}\d号")
_COPYRIGHT = re.compile(r"(?:©|copyright)\W{0,3}(?:\d{4} ?[-–] ?)?((?:19|20)\d\d)")


def date_of(evidence: NameEvidence, title: str) -> str:
    """The date by the surest source that gives one: "2024", "2024-05" or "2024-05-20". Empty if none does.

    A title's year holds unless the opening gives a later date, as an amended law does.
    """
    opening = evidence.folded[:_OPENING]
    stated = max(_stated(opening, evidence.headers), default="")
    if named := YEAR.search(title):
        return max(stated, named[1])
    year = YEAR.search(evidence.file_name) or _FILED_IN.search(opening) or _COPYRIGHT.search(evidence.folded)
    return stated or (year[1] if year else "")


def edition_of(evidence: NameEvidence, title: str) -> str:
    """The version as the title, the cover, a running header or the file's name prints it."""
    cover = (line.text for line in evidence.cover if not line.page)
    for text in (title, *cover, *evidence.headers, evidence.file_name):
        if match := EDITION.search(fold_aligned(text)):
            return text[slice(*match.span())]
    return ""


def _stated(opening: str, headers: Iterable[str]) -> Iterator[str]:
    """The dates beside a word such as "revised", or alone on a line. One alone in a header is the day of printing."""
    lines = [*((line, True) for line in opening.split("\n")), *((fold(header), False) for header in headers)]
    for line, in_body in lines:
        for start, end, date in _dates(line):
            before, after = line[max(start - _BEFORE, 0) : start], line[end : end + _AFTER]
            alone = in_body and len(line) < _SHORT_LINE and not _WORDS.search(before + after)
            issued_after = _EDITION_AFTER if date.isdigit() else _ISSUED_AFTER
            if alone or _ISSUED_BEFORE.search(before) or issued_after.match(after):
                yield date


def _dates(line: str) -> list[tuple[int, int, str]]:
    """The start, end and value of each day, month or year."""
    found = [(*span, date.isoformat()) for span, date in dates(line)]
    for start, end, date in (*_months(line), *((*year.span(), year[1]) for year in _YEAR_ALONE.finditer(line))):
        if not any(first < end and start < last for first, last, _ in found):
            found.append((start, end, date))
    return found


def _months(line: str) -> Iterator[tuple[int, int, str]]:
    for match in (match for pattern in _MONTH_FORMS for match in pattern.finditer(line)):
        month = MONTHS.index(match["month"]) + 1 if match["month"] in MONTHS else int(match["month"])
        if 0 < month <= len(MONTHS):
            yield *match.span(), f"{match['year']}-{month:02}"
