"""How a phrase reads: as a title, as a slogan, or as something else that a cover prints."""

import re
from functools import lru_cache

from doc2dial.core.numbering import number_of
from doc2dial.core.text import fold, fold_aligned, letters
from doc2dial.core.values.dates import dates
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.identity.words import ADDRESS, LATIN_WORD, PART, TALK, is_generic

USUAL_BYTES = 90  # in UTF-8: 15 English words or 30 Chinese characters
LONGEST_TITLE = 130
_TRIMMINGS = re.compile(
    r"[®™] (?=-)|[®™©†‡*\xad\ue000-\uf8ff]|\b(?:TM|SM)\b"  # marks
    r"|^附件\s*\d*[:：]?\s*|^(?:EX-\S+ \d+ \S+\.(?:htm|txt) ?|(?i:exhibit [(\d]\S*|execution copy) ?)+"  # filing labels
    r"|^(?i:(?:welcome to|introducing)(?: your| the)?) "
    r"|^(?i:title|name|subject|product(?: name)?|题\s*目|(?:项目|产品|工程)名称)\s*[:：]\s*"
    r"|(?i:[(,-]?\s*\buin\b.*)| Product: .*| \| .*"  # the fields that follow a title
    r"|(?i: page \d+ of \d+$)|(?<=条款)(?:阅读指[引南].*|目录$)"  # the next line, where the two ran together
    r"|[(（]以下简称[^()（）]*[)）]"
)
_ISSUED = re.compile(r"关于(?:印发|发布|颁布|公布)《?(.{4,}?)》?的(?:通知|公告|通告)$")
_NOT_A_TITLE = re.compile(
    r"[。；;，]|[a-z]{3}\. [A-Z]|[,:：]$|[a-z]{3}\.$"  # sentences and labels
    r"|\d{5}|\d[ -]\d{3}[ -]\d{3}|\d\s*[号號]$"  # phone and filing numbers
    r"|[|=<>#%$]|\.{3}|…|_{3}|^[•(（\[]"
)
_NUMBERS_OF_TITLES = ("A.", "1", "A.1")  # as in "A Guide", "5 Star Cover" and "S7 Manual"
_CLAUSE = re.compile(r", [a-z]+ [a-z]+ [a-z]|[请請您!?！？]")
_MODEL_NUMBER = re.compile(r"[A-Z]{1,4}-?\d{2,4}[\w/]{0,6}")
_DOCUMENT_CODE = re.compile(r"[A-Za-z]*\d{4,}\w*|^[A-Z]{1,4} \d+\.\w+$")


def bare_title(text: str) -> str:
    """Remove trade marks, labels and filing numbers. Of a Chinese notice that issues a document, keep that name."""
    text = tidy(_TRIMMINGS.sub("", tidy(text)).strip(" -–—"))
    if len(text) > LONGEST_TITLE:
        return text.partition(": ")[0]
    if text[:1] + text[-1:] in ("《》", "<>", "“”") and text[0] not in text[1:]:
        return text[1:-1]
    issued = _ISSUED.search(fold_aligned(text))
    return text[slice(*issued.span(1))] if issued else text


@lru_cache(maxsize=1024)
def could_be_title(text: str) -> bool:
    """Whether the text is not a sentence, a clause, a date, an address or a usual heading."""
    worded = sum(map(str.isalpha, text)) > max(len(text) / 3, 1) or _MODEL_NUMBER.fullmatch(text)
    if not worded or _NOT_A_TITLE.search(text) or ADDRESS.search(text):
        return False
    number = number_of(text)
    dated = sum(span.end - span.start for span, _ in dates(fold(text))) > len(text) / 3
    return not ((number and number.family not in _NUMBERS_OF_TITLES) or dated or PART.fullmatch(fold(text)))


def is_talk(text: str) -> bool:
    """Whether it speaks to the reader, as a slogan does."""
    words = (word.lower().replace("’", "'") for word in LATIN_WORD.findall(text) if word not in ("US", "IT"))
    return bool(_CLAUSE.search(text)) or not TALK.isdisjoint(words)


def says_little(title: str) -> bool:
    """Whether it is only a kind of document and a number, as "UM1234 User Manual" is."""
    return is_generic(_DOCUMENT_CODE.sub("", title))


def contains(whole: str, part: str) -> bool:
    return bool(letters(part)) and letters(part) in letters(whole)
