"""Words that may be the name of a document, or of the product that it describes."""

import re

from doc2dial.core.document import Span
from doc2dial.core.text import HAN, fold_aligned
from doc2dial.extraction.facts.names import Named, tidy

_SHORTEST = 3
_LONGEST_LINE = 120
_WORD = r"(?!(?:This|THIS|Exhibit|EXHIBIT)\b)(?:[A-Z][\w'’/&-]*|#?\d{1,2}\b)"
_KIND = r"(?i:agreement|contract|amendment|addendum|licen[cs]e|memorandum|plan|policy|statement|undertaking|insurance)"
_NAMED_KIND = re.compile(rf"\b(?:{_WORD},?\s+(?:(?:and|of|to|for|the|&|-)\s+){{0,2}}){{1,10}}{_KIND}\b")
_LAST_WORD = re.compile(rf"(?<=\s){_KIND}\b")
_OPENING = re.compile(
    r"(?i)(?:.*\b(?:this|exhibit\s+\S+|execution (?:copy|version)|copy|inc|ltd|llc|corporation|limited"
    r"|your|htm|txt)\b[\s.,]*|the\s+|[\d.\s]+)"
)
_PACKAGING = re.compile(
    r"\s*(?:[-–:,(]\s*)?(?:\b(?:policy\s+(?:wordings?|documents?|contract|terms|booklet)|wordings?|terms\s+(?:and|&)"
    r"|product disclosure|prospectus|uin\b|\d{3}[a-z]\d{3}v\d\d|[a-z]{6,8}\d{5}v\d+|an? (?:non|unit|individual)\b)"
    r"|add.on wordings?|(?:合同)?(?:利益|基本)?条\s*款|保单条款|产品说明书|阅\s*读\s*指\s*引"
    r"|(?<=[法例定则])\s*\((?!试行|暂行|草案|征求)).*"
)
_QUOTED = re.compile(rf"[《“「【]([^《》“”「」【】]{{0,80}}[{HAN}][^《》“”「」【】]{{0,20}})[》”」】]")
_CLAUSES_OF = re.compile(r"(?:^|\s|公司\)?)((?:(?!公司)[^\s,。;:]){4,40}?)条\s?款")
_HAN_COMPANY = re.compile(rf"[{HAN}()]{{4,30}}?公司\s*(?:\([^()]*\)\s*)?(?!.*(?:通知|办法|规定))")
_SENTENCE = re.compile(r"[。;]|[,:.]$|\|")


def titles(text: str) -> Named:
    """A short line without its packaging ("policy wording", "条款"), quoted Chinese titles, and "X Y Agreement"."""
    folded = fold_aligned(text)
    spans = [Span(*match.span(1)) for match in _QUOTED.finditer(text)]
    spans += [Span(*match.span(1)) for match in _CLAUSES_OF.finditer(folded)]
    if len(text) <= _LONGEST_LINE and not _SENTENCE.search(folded) and Span(1, len(text) - 1) not in spans:
        company = _HAN_COMPANY.match(folded)
        spans.insert(0, Span(company.end() if company else 0, len(text)))
    for match in _NAMED_KIND.finditer(text):
        opening = _OPENING.match(text, *match.span())
        start = opening.end() if opening else match.start()
        spans += [Span(start, kind.end()) for kind in _LAST_WORD.finditer(text, start + 1, match.end())]
    for start, end in dict.fromkeys(spans):
        if packaging := _PACKAGING.search(folded, start, end):
            end = packaging.start()
        if len(text[start:end].strip()) >= _SHORTEST:
            yield Span(start, end), tidy(text[start:end])
