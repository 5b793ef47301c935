"""The numbers that headings and list items start with: 第三条, 一、, 4.2, ARTICLE IV, (a)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_NARROW = str.maketrans("０１２３４５６７８９．（）　\xa0\t\uf020⼀⼆⼋⼗", "0123456789.()    一二八十")
_HAN_DIGITS = {
    character: value for value, both in enumerate(["零〇", "一", "二两", *"三四五六七八九"]) for character in both
}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000}
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}
_HAN = r"[零〇一二两三四五六七八九十百千]{1,7}"
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_WORDS = [
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
]
_DOTTED = r"\d{1,3}(?:\.\d{1,3}){0,5}"
_OF_STATUTE = r"\d{1,2}-\d{1,3}-\d{3,4}(?=\. +[A-Z])"  # title, article and section, as in "8-2-104. Wages"
_COUNTER = rf"(?P<n>{_DOTTED}|(?i:{'|'.join(_WORDS)})|{_ROMAN.upper()}|[A-ZⅠ-Ⅻ])(?![A-Za-z\d])"
# What follows a word such as "Article": " 2", " IV.", " - Two" or " (2)".
_NAMED = rf"\s*[-–]?\s*(?:\(\s*(?=\d{{1,3}}\s*\)))?{_COUNTER}(?:(?<=\d)\s*\))?\.?"
_COUNTED = rf"第\s*(?P<n>{_HAN}|\d{{1,4}})\s*"

# The first pattern that matches wins. The order is also the usual one from outermost to innermost.
PATTERNS = {
    "appendix": rf"(?i:appendix|annexure|annex|schedule|exhibit|attachment){_NAMED}",
    "附录": rf"附\s*[录錄件表则]\s*(?P<n>{_HAN}|{_DOTTED}|[A-Z])",
    "part": rf"(?i:part|title){_NAMED}",
    "部分": rf"{_COUNTED}(?:部分|[编編篇])",
    "chapter": rf"(?i:chapter){_NAMED}",
    "章": rf"{_COUNTED}章",
    "节": rf"{_COUNTED}[节節]",
    "article": rf"(?i:article){_NAMED}",
    "section": rf"(?i:section|sec\.|clause|§){_NAMED}",
    "条": rf"{_COUNTED}[条條](?:之[一二三四五六七八九十]{{1,3}}(?=\s|$))?",  # 之一 is an article put in by amendment
    "一、": rf"(?P<n>{_HAN})\s*[、.]",
    "(一)": rf"\(\s*(?P<n>{_HAN})\s*\)",
    "1.1": rf"(?P<n>\d{{1,2}}(?: ?\.\d{{1,3}}){{1,5}}(?![\d%])|{_OF_STATUTE})\.?",
    "A.1": r"(?P<n>[A-Z]\.?\d{1,2}(?:\.\d{1,2}){0,3})\.?(?=\s|$)",
    "1.": r"(?P<n>\d{1,3})(?:\s?[.、]|[A-H]\.(?= ))",  # "3A." is a section put in by amendment
    "1)": r"(?P<n>\d{1,3})\)",
    "1": r"(?P<n>\d{1,2})(?=\s|$|[\u3400-\u9fff])",
    "(1)": r"\(\s*(?P<n>\d{1,3})\s*\)",
    "I.": rf"(?P<n>{_ROMAN.upper()})[.)、](?![A-Z]\.)",
    "A.": r"(?P<n>[A-Z])(?:[.)、](?![A-Z]\.)|(?= [A-Z]))",
    "(I)": rf"\((?P<n>{_ROMAN.upper()})\)",
    "(A)": r"\((?P<n>[A-Z])\)",
    "(i)": rf"\(\s?(?P<n>{_ROMAN})\s?\)",
    "(a)": r"\(\s?(?P<n>[a-z])\s?\)",
    "i.": rf"(?P<n>{_ROMAN})[.)](?![a-z]\.)",
    "a.": r"(?P<n>[a-z])[.)、](?![a-z]\.)",
    "①": r"(?P<n>[①-⑳❶-❿➀-➓⑴-⒛])",
    "step": rf"(?:(?i:step|question|phase|lesson|unit|rule|item)|步骤|问题)#?{_NAMED}",
    "figure": r"(?:(?i:figure|fig\.?|table|algorithm|listing)|[图表圖])\s*(?P<n>\d{1,3})(?:[.\-–]\d{1,3})*",
    "bullet": r"(?P<n>)(?:[•·●○■□▪◆◇►▶➢✓√✔✗✘☐☑☒※*–—\ue000-\uf8ff]|[-o](?= ))",
}
FAMILIES = tuple(PATTERNS)
CLAUSE_FAMILIES = frozenset(FAMILIES[: FAMILIES.index("A.1") + 1])  # the rest number list items as often as clauses
_ANY = re.compile("|".join(f"(?:{p.replace('?P<n>', f'?P<n{i}>')})" for i, p in enumerate(PATTERNS.values())))
_AS_LETTER = {"I.": "A.", "(I)": "(A)", "(i)": "(a)", "i.": "a."}
_SYMBOLS_FROM = {"①": 20, "❶": 10, "➀": 10, "➊": 10, "⑴": 20, "⒈": 20, "ⅰ": 12}
_SYMBOLS = {chr(ord(first) + step): step + 1 for first, count in _SYMBOLS_FROM.items() for step in range(count)}
_LONGEST = 40


class Number(NamedTuple):
    """`values` is (4, 2) for "4.2" and empty for a bullet. The number is `text[:end]`."""

    family: str
    values: tuple[int, ...]
    end: int

    @property
    def scheme(self) -> tuple[str, int]:
        """What the numbers of siblings share."""
        return "1." if self.family == "1" else self.family, len(self.values)


def number_of(text: str) -> Number | None:
    """The number at the start of the text. Alone, "(i)" is a Roman one."""
    match = _ANY.match(text[:_LONGEST].translate(_NARROW))
    if not match or not match.lastgroup:
        return None
    family = FAMILIES[int(match.lastgroup[1:])]
    parts = re.findall(r"\d+|[^\d. -]+", match[match.lastgroup]) if family != "①" else [match[match.lastgroup]]
    lettered = family in ("A.1", "appendix", "附录", *_AS_LETTER.values())
    return Number(family, tuple(_value(part, lettered) for part in parts), match.end())


def numbers_of(texts: Sequence[str]) -> list[Number | None]:
    """Each text's number, with "(i)" after "(h)" read as a letter unless "(ii)" comes next."""
    numbers = [number_of(text) for text in texts]
    numbered = [(index, number) for index, number in enumerate(numbers) if number]
    latest: dict[str, tuple[int, ...]] = {}
    for position, (index, number) in enumerate(numbered):
        letters = re.findall("[a-z]", texts[index][: number.end].lower())
        if number.family in _AS_LETTER and len(letters) == 1:
            family, value = _AS_LETTER[number.family], _value(letters[0], lettered=True)
            roman_next = any(n[:2] == (number.family, (2,)) for _, n in numbered[position + 1 : position + 2])
            roman_goes_on = latest.get(number.family) == (number.values[0] - 1,)
            if latest.get(family) == (value - 1,) and not roman_next and not roman_goes_on:
                number = numbers[index] = Number(family, (value,), number.end)
        latest[number.family] = number.values
    return numbers


def _value(counter: str, lettered: bool) -> int:
    counter = counter.lower()
    if counter in _SYMBOLS:
        return _SYMBOLS[counter]
    if counter.isdecimal():
        return int(counter)
    if counter in _WORDS:
        return _WORDS.index(counter) + 1
    if not counter.isascii():
        return _han_value(counter)
    if len(counter) == 1 and (lettered or counter not in "ivx"):
        return ord(counter) - ord("a") + 1
    digits = [_ROMAN_DIGITS[character] for character in counter]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))


def _han_value(counter: str) -> int:
    total = digit = 0
    for character in counter:
        if character in _HAN_UNITS:
            total, digit = total + (digit or 1) * _HAN_UNITS[character], 0
        else:
            digit = _HAN_DIGITS[character]
    return total + digit
