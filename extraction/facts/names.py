"""Names in text: of companies, authorities and people, of jurisdictions, and of documents."""

import re
from collections.abc import Iterator
from itertools import pairwise

from doc2dial.core.document import Span
from doc2dial.core.text import HAN, fold_aligned, trimmed
from doc2dial.extraction.facts.lexicon import lexicon

Named = Iterator[tuple[Span, str]]

_WORD = r"(?:[A-Z][\w'’&/!+-]*(?:\s?\.[A-Za-z]{1,3}\b){0,4}\.?|[a-z]{1,3}-?[A-Z][\w.-]*|\d+[A-Za-z¢][\w.-]*|i\d)"
_LINK = r"(?:&|\d|of(?: the)?|OF|de|van|von|der|du|la|for|\([A-Z][\w. ]{1,20}\))"
_FORM = (
    r"(?i:inc(?:orporated)?|corp(?:oration)?|l\s?\.?\s?l\s?\.?\s?[cp]|l\s?\.?\s?p|ltd|limited|co|plc|n\s?\.?\s?[av]"
    r"|s\.?\s?a|b\.?v|a\.?g|a/s|gmbh|s\.p\.a|p\.?c|pty|pte|jr|sr|ii|iii)\b\.?"
)
_CAPITALISED = re.compile(rf"(?<![\w.]){_WORD}(?:(?:\s+{_LINK})?\s+{_WORD}){{0,11}}(?:\s?,?\s+{_FORM}){{0,2}}")
_LEGAL_FORM = re.compile(rf"(?<=[\s,]){_FORM}(?:,?\s+{_FORM})?")
_NEEDLESS_STOP = re.compile(r"(?<=[A-Za-z]{5})\.$")
_TOKEN = re.compile(r"\S+")
_HAN_RUN = re.compile(rf"(?:[{HAN}]|\((?!以下|简称|下称)[{HAN}]{{2,4}}\)){{2,200}}")
_HAN_BREAK = re.compile(
    r"[由是即向]|指(?![导挥])|(?<=院)(?:第.{1,4}届)?(?:审判|检察)委员会|(?<!华)为|经(?![济贸信营纪])|[根依]据|[依按]照|[您你们人][与和同]|[一二三四五六七八九十〇]日|^日(?![照本])"
    r"|选择|购买|解释权?[归属]于?|会同|会议|联合(?=[制发印])|授权|简称|关于|印发|负责|中华人民共和国|第[一二三四五六七八九十]+届(?=全国)"
    r"|(?<=[部局厅委室会行院府署办司门])(?:[和与商令]|以?及)"
)
_HAN_NAME = re.compile(
    r".{2,}?公司|.*(?:委员会|办公室|政府|银行|部门|机关|机构|总署|法院|检察院|国务院|行政院|中央|大会|[协委监]会|中心"
    r"|[局厅]|部(?![分署长])|委(?![托员])|办(?![法理公]))"
)
_HAN_PERSON = re.compile(
    rf"(?:[方人者]|姓名)(?:\([^()]{{1,8}}\))?: ?([{HAN}]{{2,3}})(?![{HAN}]|\([{HAN}]+\)[{HAN}])"
)  # on a form
_HAN_SESSION = re.compile("第[一二三四五六七八九十]+[届屆]")
_CITED = re.compile(
    r"《([^《》]{2,120})》"
    rf"|(?:(?<=[根依]据)|(?<=法、))((?:(?![和及的关])[{HAN}]){{1,16}}?(?<![办方做])法)(?=[、，,和及等的有规第])"
    r"|((?:[A-Z][\w'’-]*\s+(?:(?:of|and|for|on|the|\([A-Z][\w ]+\))\s+){0,2}){1,8}"
    r"(?:Act|Regulations?|Ordinance|Rules|Order|Code|Directive)\b(?:,?\s+(?:of\s+)?\d{4})?)"
)
_LAW_OF = re.compile(
    r"\b[Ll]aws?\s+of\s+(?:the\s+)?(?:(?:State|Province|Republic)\s+of\s+)?([A-Z][a-z]+(?: [A-Z][a-z]+)?)"
)


def tidy(name: str) -> str:
    """A name as one line, without the spaces that typesetting leaves beside Chinese characters."""
    name = " ".join(name.split())
    return name if name.isascii() else re.sub(rf"(?<=[{HAN}]) | (?=[{HAN}])", "", name)


def has_legal_form(name: str) -> bool:
    return name.endswith("公司") or any(match.end() == len(name) for match in _LEGAL_FORM.finditer(name))


def names(text: str) -> Named:
    """Runs of capitalised words, and Chinese words that end as institutions do. Some overlap: see `_joined`."""
    spans = list(_capitalised(text))
    for span in (*spans, *_joined(text, spans)):
        name = _NEEDLESS_STOP.sub("", span.of(text))
        yield Span(span.start, span.start + len(name)), re.sub(r"(?i)\bincorporated$", "Inc.", tidy(name))
    if not text.isascii():
        yield from _han_names(text)


def _capitalised(text: str) -> Iterator[Span]:
    for match in _CAPITALISED.finditer(text):
        start = match.start()
        ends = [form.end() for form in _LEGAL_FORM.finditer(text, start, match.end())]
        for end in dict.fromkeys([*ends, match.end()]):
            yield from _between_common_words(text, start, end)
            start = end


def _joined(text: str, spans: list[Span]) -> Iterator[Span]:
    """Neighbours that may be one name: "Harlow Gas and Electric Company", "Zenith Corporation of America"."""
    for first, second in pairwise(spans):
        link = text[first.end : second.start].strip().lower()
        if link == "of" or (link in ("and", ",") and not has_legal_form(first.of(text)) and _is_firm(second.of(text))):
            yield Span(first.start, second.end)


def _is_firm(name: str) -> bool:
    return has_legal_form(name) or name.lower().rstrip(".").endswith(
        ("company", "association", "trust", "bank", "partners")
    )


def _between_common_words(text: str, start: int, end: int) -> Iterator[Span]:
    """Split a run of capitalised words at common document terms, which are headings and not part of a name."""
    common = lexicon().not_in_names
    run: list[re.Match[str]] = []
    for token in [*_TOKEN.finditer(text, start, end), None]:
        word = token[0].lower().strip(".,") if token else ""
        if token and word not in common and (run or word not in ("of", "the", "&", "for", "")):
            run.append(token)
            continue
        while run and run[-1][0].lower() in ("of", "the", "&", "for"):
            run.pop()
        if run and run[-1].end() - run[0].start() > 2:
            yield Span(run[0].start(), run[-1].end())
        run = []


def _han_names(text: str) -> Named:
    folded = fold_aligned(text)
    yield from ((Span(*match.span(1)), text[slice(*match.span(1))]) for match in _HAN_PERSON.finditer(folded))
    for run in _HAN_RUN.finditer(folded):
        start = run.start()
        breaks = [(run.start() + m.start(), run.start() + m.end()) for m in _HAN_BREAK.finditer(run[0])]
        for end, following in [*breaks, (run.end(), run.end())]:
            if name := _HAN_NAME.match(folded, start, end):
                yield Span(*name.span()), _HAN_SESSION.sub("", text[name.start() : name.end()])
            start = following


def places(text: str) -> Named:
    """Jurisdictions, each under its usual English name; an unknown one only after "laws of"."""
    known = lexicon()
    taken = set()
    for match in known.place.finditer(fold_aligned(text)):
        taken.add(match.start())
        yield Span(*match.span()), known.places[" ".join(match[0].replace("’", "'").split())]
    for match in _LAW_OF.finditer(text):
        if match.start(1) not in taken and match[1].split()[0].lower() not in known.not_places:
            yield Span(*match.span(1)), match[1]


def citations(text: str) -> Named:
    for match in _CITED.finditer(text):
        span = Span(*match.span(match.lastindex or 0))
        if text.startswith("The ", span.start):
            span = trimmed(text, span.start + len("The"), span.end)
        yield span, tidy(span.of(text))
