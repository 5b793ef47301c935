"""Keeping the control characters of documents and users from reaching a terminal, which would obey them."""

import json
import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text without control characters, other than tabs and line breaks."""
    return _CONTROL.sub("", text)


def json_text(value: object, indent: int | None = None) -> str:
    """JSON in which Chinese stays readable and every control character is escaped, so that offsets stay true."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False, indent=indent))
