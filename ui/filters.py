"""The filter by tag, kind, publisher, date and collection, as routes and forms hold it."""

from dataclasses import fields
from typing import Annotated
from urllib.parse import urlencode

from pydantic import Field

from doc2dial.core.filters import TAG_SEPARATOR, tags_in
from doc2dial.library import Filter
from doc2dial.ui.events import Reply, Visit
from doc2dial.ui.values import filter_fields

FILTER_FIELDS = tuple(field.name for field in fields(Filter))
_Text = Annotated[str, Field(max_length=4000)]
FilterField = _Text | list[_Text]  # a form gives the tags as a list, and a route with commas between


def filter_of(given: dict[str, FilterField]) -> Filter:
    texts = {name: TAG_SEPARATOR.join(value) if isinstance(value, list) else value for name, value in given.items()}
    tags = tags_in(texts.pop("tags", ""))
    return Filter(tags, **{name: text.strip() for name, text in texts.items() if name in FILTER_FIELDS})


def filter_query(chosen: Filter) -> str:
    """The filter as the HTTP API's query."""
    return urlencode(filter_fields(chosen) | {"tags": (), "tag": chosen.tags}, doseq=True)


def filter_controls(visit: Visit, chosen: Filter) -> str:
    """The controls of a form, which offer what the viewer's documents have."""
    library = visit.library
    return visit.render("filters.controls", chosen=chosen, facets=library.facets(), collections=library.collections())


def filter_form(visit: Visit, **chosen: FilterField) -> Reply:
    return {"dialog": visit.render("filters.dialog", controls=filter_controls(visit, filter_of(chosen)))}
