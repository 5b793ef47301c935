"""The page's words in each of its languages, and the language and time zone that a browser wants."""

import tomllib
from datetime import UTC, tzinfo
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from starlette.requests import HTTPConnection

FOLDER = Path(__file__).parent / "languages"
LANGUAGES = ("en", "zh")
COOKIE = "doc2dial_language"
_ZONE_COOKIE = "doc2dial_zone"  # set by static/common.js


@cache
def strings(language: str) -> dict[str, str]:
    return tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


def say(language: str, name: str, /, **values: object) -> str:
    """Return a string with its fields filled in. One with a `count` may have a singular form, named with `_one`."""
    words = strings(language)
    singular = words.get(f"{name}_one") if values.get("count") == 1 else None
    return (singular or words[name]).format(**values)


def language_of(request: HTTPConnection) -> str:
    """The language chosen on the page, or else the first of the browser's that the page speaks."""
    wanted = [request.cookies.get(COOKIE, ""), *request.headers.get("accept-language", "").split(",")]
    codes = (tag.strip().lower().partition(";")[0].partition("-")[0] for tag in wanted)
    return next((code for code in codes if code in LANGUAGES), LANGUAGES[0])


def zone_of(request: HTTPConnection) -> tzinfo:
    """The browser's time zone, or UTC if it is unknown."""
    try:
        return ZoneInfo(request.cookies[_ZONE_COOKIE])
    except (KeyError, ValueError, OSError):
        return UTC
