"""Choosing documents by their tags, kind, publisher, date and collection."""

import re
from dataclasses import dataclass
from datetime import date

from doc2dial.core.errors import InputError
from doc2dial.core.records import Edition
from doc2dial.core.text import fold

_DATE = re.compile(r"([12]\d{3})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_QUOTED_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Filter:
    """A document matches if it has all the `tags` and meets every other field that is not empty. Case is ignored.

    `publisher` may be part of the name. `since` and `until` bound the date of issue, and include their own year, month
    or day: "2024", "2024-05" or "2024-05-20". A document with no date meets neither.
    """

    tags: tuple[str, ...] = ()
    kind: str = ""
    publisher: str = ""
    since: str = ""
    until: str = ""
    collection: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "tags", (self.tags,) if isinstance(self.tags, str) else tuple(self.tags))
        for bound in ("since", "until"):
            object.__setattr__(self, bound, getattr(self, bound) and validated_date(getattr(self, bound)))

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


def validated_date(text: str) -> str:
    """A year, a month or a day in ISO spelling."""
    match = _DATE.fullmatch(text.strip())
    try:
        if match and date(*(int(part or 1) for part in match.groups())):
            return match[0]
    except ValueError:
        pass
    raise InputError(f"{text[:_QUOTED_CHARACTERS]} is not a date. Write it as 2024, 2024-05 or 2024-05-20.")


def _not_after(first: str, second: str) -> bool:
    """Compare two dates as exactly as both are known."""
    return bool(first and second) and first[: len(second)] <= second[: len(first)]
