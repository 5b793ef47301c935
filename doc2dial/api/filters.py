"""The query parameters by which a route's documents are filtered."""

from typing import Annotated

from fastapi import Depends, Query

from doc2dial.library import Filter


def _filter(
    tags: Annotated[list[str] | None, Query(alias="tag", description="Only documents with all these tags.")] = None,
    kind: Annotated[str, Query(description="Only this kind of document, such as policy.")] = "",
    publisher: Annotated[str, Query(description="Only publishers with this in their name.")] = "",
    since: Annotated[str, Query(description="Only documents issued from 2024, 2024-05 or 2024-05-20 on.")] = "",
    until: Annotated[str, Query(description="Only documents issued up to this date.")] = "",
    collection: Annotated[str, Query(description="Only this collection.")] = "",
) -> Filter:
    return Filter(tuple(tags or ()), kind, publisher, since, until, collection)


Filtered = Annotated[Filter, Depends(_filter)]
