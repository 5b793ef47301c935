"""What a view of the library is made of, and how its rows are paged."""

import inspect
from dataclasses import dataclass
from typing import NamedTuple

from doc2dial.ui.events import Handler

ROWS = 50


@dataclass(frozen=True, slots=True)
class View:
    """A tab of the library.

    `show` returns its HTML as the part "list". The function's name is the view's route and the string on its tab, and
    its parameters come from the route. `events` are the other functions that its buttons and forms call.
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
        return list(inspect.signature(self.show).parameters)[1:]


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
