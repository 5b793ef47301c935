"""The companies and authorities that a document names, and the short forms by which people know them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from doc2dial.core.text import HAN, fold, fold_aligned, is_chinese
from doc2dial.extraction.facts.names import names
from doc2dial.extraction.identity.words import (
    INSTITUTIONS,
    KIND,
    LATIN_WORD,
    LEGAL_FORMS,
    NOT_NAMES,
    PACKAGING,
    TRADES,
    is_proper,
)

_BEFORE = 70  # characters before a word such as "Limited" in which the name is looked for
_AFTER = 30
_MOST_LOOKED_AT = 50
_MARKS = LEGAL_FORMS | INSTITUTIONS
_UNCOUNTED = LEGAL_FORMS | {"the", "of", "and", "for"}
_MARK = re.compile(
    rf" (?:{'|'.join(sorted({form for word in _MARKS for form in (word.title(), word.upper())}))}|plc)\b"
)
_BREAK = re.compile(r"[a-z]{4}[.,] (?!Inc|L)")  # between sentences or phrases, and not before "Inc." or "Ltd"
_LEAD_IN = re.compile(r"(?i:(?:(?:the|an?|formerly|including|property of|copyright,?|welcome to) )+)")
_HAN = re.compile(f"[{HAN}]")
_HAN_ENDING = (
    r"(?:公司|银行|大学|学院|学校|中学|小学|医院|人民政府|委员会"
    r"|办公[厅室]|研究[院所]|基金会|协会|(?<!文档)中心|国务院|[局厅])"
)
# Chinese marks no word's start, so a name in a sentence is trusted only after punctuation or a word such as 由.
_HAN_START = "指是由向与系即及和为经在归的于谢对从到"
_HAN_IN_TEXT = re.compile(rf"(?:(?![{_HAN_START}])[{HAN}]|\([{HAN}]{{2,4}}\)){{2,20}}$")
_HAN_MARK = re.compile(r"(?:股份)?有限(?:责任)?公司|基金会|(?<![本该各等所的])大学(?!生)")
_HAN_WHOLE = re.compile(rf"(?![本各该全])((?:[{HAN}、]|\([{HAN}]{{2,8}}\)){{2,30}}{_HAN_ENDING}|[{HAN}]{{4,}}部)")
_HAN_LETTERHEAD = re.compile(
    rf"(?:信息来源:|发布机构:)?{_HAN_WHOLE.pattern}(?:文件|令|[编制]|印发|关于.*|\s*\d{{4}}.*)?"
)
_HAN_TRADE = re.compile(r"(?<=人寿)|(?<=保险)|(?<=银行)|(?=股份|有限|集团|科技|技术|信息|网络|公司|\()")
_HAN_PLACE = re.compile(
    r"(?:中国(?!人寿|人民|银行|[工建农移电联石])|\w{2,3}[省市]|(?:北京|上海|深圳|广州|杭州|南京|成都|武汉|苏州|福州)(?!银行|人寿))"
)


def organisations(text: str) -> Counter[str]:
    """The full names in the text, each with how often it is written."""
    return Counter([*_latin(text), *(() if text.isascii() else _han(text))])


def _latin(text: str) -> Iterator[str]:
    done = 0
    for mark in islice(_MARK.finditer(text), _MOST_LOOKED_AT):
        earliest = max(mark.start() - _BEFORE, 0)
        start = text.rfind("\n", earliest, mark.start()) + 1 or earliest
        found = names(text[start : mark.end() + _AFTER].partition("\n")[0]) if mark.end() > done else ()
        for span, name in sorted(found, key=lambda named: named[0].start):
            if start + span.start < mark.start() < start + span.end and is_organisation(name) and not _HAN.search(name):
                done = start + span.end
                yield name[lead.end() :] if (lead := _LEAD_IN.match(name)) else name
                break


def _han(text: str) -> Iterator[str]:
    folded = fold_aligned(text)
    for mark in islice(_HAN_MARK.finditer(folded), _MOST_LOOKED_AT):
        if name := _HAN_IN_TEXT.search(folded, max(mark.start() - _AFTER, 0), mark.start()):
            yield text[name.start() : mark.end()]


def letterhead(line: str) -> str:
    """The Chinese organisation that a line of a cover or header names as the issuer, as in "某某大学文件"."""
    match = _HAN_LETTERHEAD.fullmatch(fold_aligned(line))
    return line[slice(*match.span(1))] if match else ""


def is_organisation(name: str) -> bool:
    """Whether the whole text is an organisation's name, rather than a title or a bare "the Company"."""
    if is_chinese(name):
        return bool(_HAN_WHOLE.fullmatch(fold(name).removesuffix("文件")))
    words = [word.lower() for word in LATIN_WORD.findall(name.replace(".", ""))]
    if len(words) < 2 or _BREAK.search(name) or is_commonplace(name):
        return False
    of_place = "of" in words[1:] and words[words.index("of", 1) - 1] in INSTITUTIONS and not KIND.fullmatch(words[-1])
    return words[-1] in _MARKS or of_place


def is_commonplace(name: str) -> bool:
    """Whether any company could be called so, as "the Insurance Company" or "London". "London Life" is a name."""
    words = {word.lower() for word in LATIN_WORD.findall(name)}
    own = words - _MARKS - (PACKAGING - TRADES)
    return bool(words) and (own <= TRADES or (own <= NOT_NAMES and words.isdisjoint(INSTITUTIONS - {"office"})))


def initials(name: str) -> str:
    """The initials of the capitalised words, as "FBC" for "The First Bank of Cork"."""
    return "".join(word[0] for word in LATIN_WORD.findall(name) if word[0].isupper() and word.lower() not in _UNCOUNTED)


def short_name(name: str) -> str:
    """What people call an organisation: "Acme" for "Acme Assurance Company", 青禾人寿 for 青禾人寿保险有限公司."""
    if is_chinese(name):
        folded = fold_aligned(name)
        start = place.end() if (place := _HAN_PLACE.match(folded)) else 0
        trade = _HAN_TRADE.search(folded, start + 2)
        return name[start : trade.start()] if trade and name.endswith("公司") else name
    words = list(LATIN_WORD.finditer(name))
    kept = 1
    while kept < len(words) and not _ends_brand(name[words[kept].start() :], [word[0] for word in words[:kept]]):
        kept += 1
    return name[: words[kept - 1].end()].removesuffix("’s").removesuffix("'s") if words else name


def _ends_brand(rest: str, before: list[str]) -> bool:
    """Whether the brand ends before `rest`. One ordinary word is too little, so "Harbour Life" keeps both."""
    word = re.split(r"[^a-z]", rest.lower().replace(".", ""))[0]
    if word in LEGAL_FORMS:
        return True
    if before[-1].lower() in ("of", "and") or (word == "of" and before[-1].lower() in INSTITUTIONS):
        return False
    return (word in TRADES or word in NOT_NAMES) and (len(before) > 1 or is_proper(before[0]))
