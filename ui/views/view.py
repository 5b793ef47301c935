"""What a view of the library is made of, and how its rows are paged."""

import inspect
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import Field

from doc2dial.ui.events import Handler, Position
from doc2dial.ui.filters import FILTER_FIELDS

ROWS = 50
Keys = Annotated[list[Position], Field(min_length=1, max_length=ROWS)]  # of the documents selected on one page


@dataclass(frozen=True, slots=True)
class View:
    """A tab of the library.

    `show` returns its HTML as the part "list". The function's name is the view's route and the string on its tab, and
    its parameters come from the route; `**chosen` takes the filter's.
    `events` are the other functions that its buttons and forms call.
    `search` names the string in its search box, if it has one. `admin` hides the tab from readers.
    """

    show: Handler
    events: tuple[Handler, ...] = ()
    search: str = ""
    admin: bool = False

    @property
    def name(self) -> str:
        return self.show.__name__

    @property
    def fields(self) -> list[str]:
        _, *parameters = inspect.signature(self.show).parameters.values()
        return [
            name for each in parameters for name in (FILTER_FIELDS if each.kind is each.VAR_KEYWORD else [each.name])
        ]


class Paging(NamedTuple):
    """`total` is None where it is not counted."""

    offset: int
    shown: int
    step: int
    more: bool
    total: int | None = None


def paging_of(total: int, offset: int, step: int = ROWS) -> Paging:
    """An offset past the end, as after removing the last page's only row, gives the last page."""
    offset = min(offset, max(0, (total - 1) // step * step))
    return Paging(offset, min(step, total - offset), step, offset + step < total, total)
