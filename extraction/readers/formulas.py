"""Equations, from Word or MathML, written on one line: 1/12, (a+b)/2, x^2."""

import re
from collections.abc import Iterable

from doc2dial.extraction.readers.archive import Element

_SIMPLE = re.compile(r"[\w.,%]*|\([^()]*\)")
_TOKENS = ("t", "mi", "mn", "mo", "mtext")
# How an element's parts are put together, in the order in which the file has them.
_FORMS = {
    **dict.fromkeys(("f", "mfrac"), "{}/{}"),
    **dict.fromkeys(("sSup", "msup"), "{}^{}"),
    **dict.fromkeys(("sSub", "msub"), "{}_{}"),
    **dict.fromkeys(("sSubSup", "msubsup"), "{}_{}^{}"),
    "rad": "{}√{}",
    "mroot": "{1}√{0}",
}
_UNSEEN = ("del", "annotation", "annotation-xml")


def linear(element: Element) -> str:
    name = _name(element)
    if name in _TOKENS:
        return element.text or ""
    parts = [linear(child) for child in element if not _name(child).endswith("Pr") and _name(child) not in _UNSEEN]
    if name in _FORMS and len(parts) == _FORMS[name].count("{"):
        return _FORMS[name].format(*map(_grouped, parts))
    if name == "d":
        return _setting(element, "begChr", "(") + ",".join(parts) + _setting(element, "endChr", ")")
    if name == "nary" and len(parts) == 3:
        limits = "".join(sign + _grouped(part) for sign, part in zip("_^", parts, strict=False) if part)
        return f"{_setting(element, 'chr', '∫')}{limits} {parts[2]}"
    return f"√{_grouped(_joined(parts))}" if name == "msqrt" else _joined(parts)


def apart(before: str, text: str) -> str:
    """Keep a fraction apart from a whole number before it, as in "66 2/3"."""
    return f" {text}" if before[-1:].isdigit() and re.match(r"\d+/", text) else text


def _name(element: Element) -> str:
    return re.sub(".*[}:]", "", str(element.tag))


def _joined(parts: Iterable[str]) -> str:
    text = ""
    for part in parts:
        text += apart(text, part)
    return text


def _grouped(part: str) -> str:
    return part if _SIMPLE.fullmatch(part) else f"({part})"


def _setting(element: Element, name: str, default: str) -> str:
    found = (each for settings in element[:1] for each in settings if _name(each) == name)
    return next((str(value) for each in found for value in each.attrib.values()), default)
