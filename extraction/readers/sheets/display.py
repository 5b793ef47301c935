"""A cell's value as a spreadsheet displays it, given its number format."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import takewhile

from babel.dates import format_datetime

_TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]0+|y+|m+|d+|h+|s+|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DATE_CODE = re.compile(r"(?i)[ymdhs]+|am/pm|a/p")
_PLACES = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
# These formats follow the settings of the reader's computer. They are written the one way that has one meaning.
_LOCAL_DATES = {
    "mm-dd-yy": "yyyy-mm-dd",
    "m/d/yy": "yyyy-mm-dd",
    "m/d/yy h:mm": "yyyy-mm-dd h:mm",
    "general": "yyyy-mm-dd",
}
_CLDR = {"ddd": "EEE", "dddd": "EEEE", "am/pm": "a", "a/p": "a", "yyy": "yyyy", "y": "yy"}


def displayed(value: object, number_format: str) -> str:
    if number_format == ";;;" or value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in number_format.lower())
    if isinstance(value, date | time):
        return _moment(value, _sections(_LOCAL_DATES.get(number_format.lower(), number_format))[0])
    return _number(value, _sections(number_format)) if isinstance(value, int | float) else str(value)


def _sections(number_format: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    """Return the text that a token shows. Padding, colours and conditions show none, and `[$€-407]` shows €."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in '"\\':
        return token[1:].removesuffix('"')
    return "" if token[0] in "_*[" else token


def _moment(value: date | time, tokens: list[str]) -> str:
    if not isinstance(value, datetime):
        value = datetime.combine(date.min, value) if isinstance(value, time) else datetime.combine(value, time())
    codes = [token.lower() for token in tokens if _DATE_CODE.fullmatch(token)]
    parts, seen = [], 0
    for token in tokens:
        if codes[seen : seen + 1] != [code := token.lower()]:
            parts.append(_literal(token))
            continue
        is_minute = (seen > 0 and codes[seen - 1][0] == "h") or "".join(codes[seen + 1 :])[:1] == "s"
        if code[0] == "m" and not (is_minute and len(code) <= 2):
            code = code.upper()[:5]
        elif code[0] == "h" and not any("/" in each for each in codes):
            code = code.upper()
        pattern = _CLDR.get(code[:5], code[:5] if code[0] == "M" else code[: 4 if code[0] == "y" else 2])
        parts.append(format_datetime(value, pattern, locale="en"))
        seen += 1
    return "".join(parts)


def _number(value: float, sections: list[list[str]]) -> str:
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections[:3]]
    if any(conditions):
        met = (n for n, test in enumerate(conditions) if not test or _COMPARISONS[test[1]](value, float(test[2])))
        return "-" * (value < 0) + _unsigned(abs(value), sections[next(met, 0)])
    if value < 0 and len(sections) > 1 and "@" not in sections[1]:
        return _unsigned(-value, sections[1])
    return "-" * (value < 0) + _unsigned(abs(value), sections[2 if value == 0 and len(sections) > 2 else 0])


def _unsigned(value: float, tokens: list[str]) -> str:
    amount = Decimal(f"{value:.15g}") * 100 ** tokens.count("%")  # spreadsheets keep fifteen digits
    places = [place for place, token in enumerate(tokens) if token in _PLACES]
    if not places or any(token.lower().startswith(("e+", "e-")) for token in tokens):
        plain = f"{Decimal(f'{value:.10g}' if value % 1 else amount):f}"
        return (
            plain
            if places
            else "".join(plain if t.lower() in ("general", "@") else _literal(t) for t in tokens).strip()
        )
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
    if "/" in tokens[start : end + 1]:
        end += len(list(takewhile(lambda token: token in "/123456789", tokens[end:])))
        digits = _fraction(amount, "".join(map(_literal, tokens[start:end])))
    else:
        while tokens[end : end + 1] == [","]:
            amount, end = amount / 1000, end + 1
        digits = _digits(amount, tokens[start : places[-1] + 1])
    return " ".join("".join([*map(_literal, tokens[:start]), digits, *map(_literal, tokens[end:])]).split())


def _digits(amount: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole_tokens, decimals = tokens[:point], [token for token in tokens[point:] if token in _PLACES]
    whole, _, fraction = f"{_EXACT.quantize(amount, Decimal(10) ** -len(decimals)):f}".partition(".")
    whole = whole.lstrip("0").zfill(whole_tokens.count("0"))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    if "," in whole_tokens:
        whole = f"{int(whole):,}" if whole else ""
    else:  # fill the places from the right, as in 000-0000 or an Indian ##\,##\,##0
        shown = ""
        for token in reversed(whole_tokens[1:]):
            whole, shown = (whole[:-1], whole[-1:] + shown) if token in _PLACES else (whole, _literal(token) + shown)
        whole = (whole + shown).lstrip(",")
    return f"{whole}.{fraction}" if fraction else whole


def _fraction(amount: Decimal, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    whole = int(amount) if " " in above.strip() else 0
    if below.isdecimal() and int(below):
        numerator, denominator = round((amount - whole) * int(below)), int(below)
    else:
        numerator, denominator = (
            Fraction(amount - whole).limit_denominator(10 ** max(len(below), 1) - 1).as_integer_ratio()
        )
    return f"{whole or ''} {numerator}/{denominator}".strip() if numerator else str(whole)
