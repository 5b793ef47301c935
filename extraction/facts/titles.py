"""Words that may be the name of a document, or of the product that it describes."""

import re

from doc2dial.core.document import Span
from doc2dial.core.text import HAN, fold_aligned
from doc2dial.extraction.facts.names import Named, tidy

_LONGEST_LINE = 120
_WORD = r"(?:[A-Z][\w'’/&-]*|\d{1,2}\b)"
_KIND = r"(?i:agreement|contract|amendment|addendum|licen[cs]e|memorandum|plan|policy|statement|undertaking|insurance)"
_NAMED_KIND = re.compile(rf"\b(?:{_WORD},?\s+(?:(?:and|of|to|for|&|-)\s+)?){{1,10}}{_KIND}\b")
_OPENING = re.compile(
    r"(?i)(?:.*\b(?:this|exhibit\s+\S+|execution (?:copy|version)|copy|inc|ltd|llc|corporation|limited|your|htm)\b[\s.,]*"
    r"|the\s+|[\d.\s]+)"
)
_PACKAGING = re.compile(
    r"\s*(?:[-–:,(]\s*)?(?:\b(?:policy\s+(?:wordings?|documents?|contract|terms|booklet)|wordings?|terms\s+(?:and|&)"
    r"|product disclosure|prospectus|uin\b|\d{3}[a-z]\d{3}v\d\d|[a-z]{6,8}\d{5}v\d+|an? (?:non|unit|individual)\b)"
    r"|(?:合同)?(?:利益|基本)?条\s*款|保单条款|产品说明书|阅\s*读\s*指\s*引|(?<=[法例定则])\s*\((?!试行|暂行|草案|征求)).*"
)
_QUOTED = re.compile(rf"[《“「]([^《》“”「」]*[{HAN}][^《》“”「」]*)[》”」]")
_HAN_COMPANY = re.compile(rf"[{HAN}()]{{4,30}}公司\s*")
_SENTENCE = re.compile(r"[。;]|[,:.]$|\|")


def titles(text: str) -> Named:
    """A short line without its packaging ("policy wording", "条款"), quoted Chinese titles, and "X Y Agreement"."""
    folded = fold_aligned(text)
    spans = [Span(*match.span(1)) for match in _QUOTED.finditer(text)]
    if len(text) <= _LONGEST_LINE and not _SENTENCE.search(folded) and spans != [Span(1, len(text) - 1)]:
        company = _HAN_COMPANY.match(folded)
        spans.insert(0, Span(company.end() if company else 0, len(text)))
    for match in _NAMED_KIND.finditer(text):
        opening = _OPENING.match(text, *match.span())
        spans.append(Span(opening.end() if opening else match.start(), match.end()))
    for start, end in dict.fromkeys(spans):
        if packaging := _PACKAGING.search(folded, start, end):
            end = packaging.start()
        if end - start > 3:
            yield Span(start, end), tidy(text[start:end])
