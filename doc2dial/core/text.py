"""Folding text for search, and cutting it into sentences. Stored text is never changed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from opencc import OpenCC

from doc2dial.core.document import Span

HAN = r"\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_HAN = re.compile(f"[{HAN}]")
WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")  # one Han character, or a run of other letters and digits
_NOT_LETTERS = re.compile(r"[\W_]+")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
# NFKC leaves the CJK Radicals Supplement alone, though PDFs print these for the ordinary characters.
_RADICALS = dict(
    zip(
        "⺁⺇⺎⺏⺐⺒⺓⺔⺖⺘⺙⺛⺜⺝⺞⺟⺠⺡⺢⺣⺤⺨⺩⺪⺫⺬⺭⺮⺯⺰⺱⺶⺹⺺⺼⺽⺾⻁⻂⻃⻄⻅⻆⻇⻈⻉⻊⻋⻌⻍⻎⻏⻐⻑⻒⻓⻔⻖⻗⻘⻙⻚⻛⻜⻝⻟⻠⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
        "厂几兀尣尢巳幺彑忄扌攵旡日月歺母民氵氺灬爫犭王疋目示礻竹糹纟罓羊耂肀月臼艹虎衤覀西见角角讠贝足车辶辶辶阝钅長镸长门阝雨青韦页风飞食飠饣首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
        strict=True,
    )
)
_SENTENCE_END = re.compile(r"""[。！？][”’）」]*|[.!?]["”’)]*(?=\s+["“(]?[^\sa-z\d])|\n""")
_NO_END = re.compile(
    r"(?:\b(?:[A-Z]|No|Nos|Inc|Ltd|Co|Corp|Mr|Mrs|Ms|Dr|St|Rs|Sec|Art|Fig|vs|e\.g|i\.e)|^\s*\(?[\d.]+|^\s*[a-z]{1,3})\.$"
)


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


class _Folds(dict[int, str]):
    """A `str.translate` table that fills itself. With `aligned`, each character folds to exactly one."""

    def __init__(self, aligned: bool) -> None:
        self.aligned = aligned

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = unicodedata.normalize("NFKC", _RADICALS.get(character, character)).casefold()
        if _HAN.match(folded):
            folded = _simplifier().convert(folded)
        self[code] = character if self.aligned and len(folded) != 1 else folded
        return self[code]


_FOLDS = _Folds(aligned=False)
_ALIGNED_FOLDS = _Folds(aligned=True)


def fold(text: str) -> str:
    """NFKC, lower case, Simplified Chinese and no radical look-alikes. The length may change."""
    return text.lower() if text.isascii() else text.translate(_FOLDS)


def fold_aligned(text: str) -> str:
    """As `fold`, but of the same length, so that offsets into the result hold for `text`."""
    return text.lower() if text.isascii() else text.translate(_ALIGNED_FOLDS)


def letters(text: str) -> str:
    """The folded letters and digits alone, by which texts are compared whatever their spacing and punctuation."""
    return _NOT_LETTERS.sub("", fold(text))


def any_of(words: Iterable[str]) -> str:
    """Make a pattern that matches the longest of these words."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def encodable(text: str) -> str:
    """Replace each lone surrogate, which UTF-8 and tokenizers refuse, with "?". Offsets stay the same."""
    return text.encode(errors="replace").decode()


def is_chinese(text: str) -> bool:
    """Whether Han characters outnumber Latin words."""
    return len(_HAN.findall(text)) > len(_LATIN_WORD.findall(text))


def width(text: str) -> int:
    """The length in UTF-8 bytes, so that a Han character counts as three letters, which say about as much."""
    return len(text.encode(errors="replace"))


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return Span(start, start + len(part.strip()))


def sentences(text: str) -> list[Span]:
    """The sentences of English or Chinese text. A line break ends one too."""
    spans, start = [], 0
    for match in _SENTENCE_END.finditer(text):
        if match[0] == "." and _NO_END.search(text[max(start, match.end() - 12) : match.end()]):
            continue
        spans.append(trimmed(text, start, match.end()))
        start = match.end()
    spans.append(trimmed(text, start, len(text)))
    return [span for span in spans if span.end > span.start]
