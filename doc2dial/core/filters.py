"""Choosing documents by their tags, kind, publisher, date and collection."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from doc2dial.core.errors import InputError
from doc2dial.core.records import Edition
from doc2dial.core.text import encodable, fold

_DATE = re.compile(r"([12]\d{3})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_FIELD_CHARACTERS = 200

MOST_TAGS = 50
TAG_SEPARATOR = ","  # between tags that are typed on one line, and so in none of them


@dataclass(frozen=True, slots=True)
class Filter:
    """A document matches if it has all the `tags` and meets every other field that is not empty. Case is ignored.

    `publisher` may be part of the name. `since` and `until` bound the date of issue, and include their own year, month
    or day: "2024", "2024-05" or "2024-05-20". A document with no date meets neither.
    """

    __pydantic_config__: ClassVar = {"extra": "forbid"}  # or a mistyped field of a request would match everything

    tags: tuple[str, ...] = ()
    kind: str = ""
    publisher: str = ""
    since: str = ""
    until: str = ""
    collection: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "tags", tags_in(self.tags))
        for bound in ("since", "until"):
            object.__setattr__(self, bound, getattr(self, bound) and validated_date(getattr(self, bound)))
        if self.since and self.until and not _not_after(self.since, self.until):
            raise InputError(f"The filter's dates are the wrong way round: {self.since} is after {self.until}.")
        texts = (*self.tags, self.kind, self.publisher, self.collection)
        if len(self.tags) > MOST_TAGS or any(len(each) > _FIELD_CHARACTERS for each in texts):
            raise InputError(f"A filter has up to {MOST_TAGS} tags, and {_FIELD_CHARACTERS} characters in a field.")
        if any(each != encodable(each) for each in texts):
            raise InputError("The filter is not valid Unicode text.")

    @property
    def narrows(self) -> bool:
        """Whether it could leave a document out."""
        return self != Filter()

    def matches(self, edition: Edition) -> bool:
        identity = edition.identity
        return (
            {*map(fold, self.tags)} <= {*map(fold, edition.tags)}
            and (not self.kind or fold(self.kind) == fold(identity.kind))
            and fold(self.publisher) in fold(identity.publisher)
            and self.collection in ("", edition.collection)
            and (not self.since or _not_after(self.since, identity.date))
            and (not self.until or _not_after(identity.date, self.until))
        )


def tags_in(texts: Iterable[str]) -> tuple[str, ...]:
    """The tags in one text or several. Each may hold more than one, with commas between."""
    line = TAG_SEPARATOR.join([texts] if isinstance(texts, str) else texts).replace("，", TAG_SEPARATOR)
    return tuple(filter(None, (" ".join(each.split()) for each in line.split(TAG_SEPARATOR))))


def validated_date(text: str) -> str:
    """A year, a month or a day in ISO spelling."""
    match = _DATE.fullmatch(text.strip())
    try:
        if match and date(*(int(part or 1) for part in match.groups())):
            return match[0]
    except ValueError:
        pass
    raise InputError(f"{text[:_FIELD_CHARACTERS]} is not a date. Write it as 2024, 2024-05 or 2024-05-20.")


def _not_after(first: str, second: str) -> bool:
    """Compare two dates as exactly as both are known."""
    return bool(first and second) and first[: len(second)] <= second[: len(first)]
