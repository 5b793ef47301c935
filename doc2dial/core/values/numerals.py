"""Numbers in digits, English words and Chinese numerals. The patterns match folded text."""

import re
import unicodedata

from doc2dial.core.text import any_of

_SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth "
    "eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
CARDINALS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_ORDINALS = {word: n for n, word in enumerate(_SMALL_ORDINALS.split(), 1)} | {"thirtieth": 30}
_WORDS = CARDINALS | _ORDINALS
_SCALES = {
    "thousand": 10**3,
    "lakh": 10**5,
    "lac": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
_SHORT_SCALES = {"k": 10**3, "l": 10**5, "m": 10**6, "mm": 10**6, "mn": 10**6, "mio": 10**6, "cr": 10**7, "bn": 10**9}
_VARIANTS = str.maketrans("壹贰叁参肆伍陆柒捌玖拾佰仟两〇○", "一二三三四五六七八九十百千二零零") | {
    ord("廿"): "二十",
    ord("卅"): "三十",
}


_CARDINAL = rf"(?:{any_of(CARDINALS)})\b"
SCALE = rf"(?:{any_of(_SCALES)})s?\b"
SHORT_SCALE = rf"(?:{any_of(_SHORT_SCALES)})\b"
DIGITS = r"(?<![\d.^])(?:\d{1,3}(?:,\d{2,3}){0,4},\d{3}|\d{1,15})(?:\.\d{1,6})?(?!\d)"
ENGLISH = rf"\b{_CARDINAL}(?:[\s-]+(?:{_CARDINAL}|(?:hundred\b|{SCALE})(?:\s+and(?=\s+{_CARDINAL}))?)){{0,12}}"
ORDINAL = rf"(?:\b(?:(?:twenty|thirty)[\s-])?(?:{any_of(_ORDINALS)})\b|(?<!\d)\d{{1,2}}\s?(?:st|nd|rd|t\s?h)\b)"
HAN_DIGIT = "[零〇○一二两三四五六七八九十百千万亿廿卅壹贰叁参肆伍陆柒捌玖拾佰仟]"
CHINESE = rf"(?<!{HAN_DIGIT}){HAN_DIGIT}{{1,20}}(?:点{HAN_DIGIT}{{1,4}})?"
NUMBER = rf"(?:{DIGITS}|{ENGLISH}|{CHINESE})"
FRACTION = r"(?<![\d./])(?:\d{1,3}[ -]\d{1,2}[/⁄]\d{1,2}(?![\d/])|(?:\d{1,3} ?)?[¼-¾⅐-⅞])"  # 66 2/3, 1½
RANGE_SIGN = r"(?:\s*[~至到]\s*|\s+to\s+|[-–—]|\s[-–—]\s)"

_FRACTION = re.compile(r"(\d+(?!\d))?[ -]?(?:(\d+)[/⁄](\d+)|([¼-¾⅐-⅞]))")
_TOKEN = re.compile(r"[\d.]+|[a-z]+")
_CHANGE = re.compile(
    r"\b(?:(?:in|de)creas|rais|r[io]se|reduc|lower|chang|extend|shorten|amend|cut|fell)\w*\b[^.;]*\bfrom\s*$"
)
_HAN_NUMBER = re.compile(HAN_DIGIT)


def number(text: str) -> float | None:
    """Return the number that folded text spells, or None: `1,200`, `66 2/3`, `sixty-first`, `壹拾万`."""
    if fraction := _FRACTION.fullmatch(text):
        whole, above, below, sign = fraction.groups()
        part = unicodedata.numeric(sign) if sign else int(above) / max(int(below), 1)
        return round(int(whole or 0) + part, 2) if part < 1 else None
    text = text.replace(",", "")
    if _HAN_NUMBER.search(text):
        return _chinese("".join(text.split()))
    total = group = 0.0
    for token in _TOKEN.findall(text):
        if token[0].isdigit():
            group += float(token)
        elif token == "hundred":
            group *= 100
        elif scale := _SCALES.get(token.removesuffix("s")) or _SHORT_SCALES.get(token):
            total, group = total + group * scale, 0
        else:
            group += _WORDS.get(token, 0)
    return total + group


def _chinese(text: str) -> float | None:
    import cn2an

    try:
        return float(cn2an.cn2an(text.translate(_VARIANTS), "smart"))
    except (ValueError, KeyError):
        return None


def spelled(amount: float) -> str:
    """Without an exponent or needless decimals."""
    return f"{amount:.6f}".rstrip("0").rstrip(".")


def ranged(low: float | None, high: float) -> str:
    """Spell one number, or a range if there is a lower end."""
    return spelled(high) if low is None else f"{spelled(low)}-{spelled(high)}"


def is_change(folded: str, start: int) -> bool:
    """Whether "from 5 to 8" at this place tells of a change, and not of a range."""
    return _CHANGE.search(folded, max(start - 80, 0), start) is not None
