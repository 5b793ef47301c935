"""How the browser calls Python: each event is a Gradio server function that sees only the viewer's library."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, tzinfo
from typing import Annotated, Any, cast

import gradio as gr
from fastapi import Request
from pydantic import Field, ValidationError, validate_call

from doc2dial.core.errors import Doc2DialError
from doc2dial.core.viewer import Viewer
from doc2dial.library import Library
from doc2dial.ui.errors import explain
from doc2dial.ui.rendering import render
from doc2dial.ui.strings import language_of, say, zone_of

Reply = dict[str, Any]
Handler = Callable[..., Reply]
Position = Annotated[int, Field(ge=0, lt=2**31)]
SearchText = Annotated[str, Field(max_length=200)]


class Visit:
    """What an event works with: the library with the viewer's rights, and the browser's language and time zone."""

    def __init__(
        self, library: Library, language: str, progress: dict[tuple[str, str], str], zone: tzinfo = UTC
    ) -> None:
        self.library = library
        self.language = language
        self.zone = zone
        self._progress = progress

    def say(self, name: str, /, **values: object) -> str:
        return say(self.language, name, **values)

    def render(self, name: str, /, **values: object) -> str:
        return render(self.language, name, **values)

    def labels(self, schema: str | None = None) -> dict[str, str]:
        """Each relation's label. Where schemas share a relation, this schema's label wins."""
        schemas = sorted(self.library.schemas().values(), key=lambda each: each.name == schema)
        return {one.name: one.labelled(self.language == "zh") for each in schemas for one in each.relations}

    @contextmanager
    def reporting(self, ticket: str) -> Iterator[Callable[[str], None]]:
        """Give a function that reports a long event's progress. The page polls for it with the same ticket."""
        key = self.library.viewer.name, ticket
        try:
            yield lambda text: self._progress.update({key: text})
        finally:
            self._progress.pop(key, None)

    def reported(self, ticket: str) -> str | None:
        return self._progress.get((self.library.viewer.name, ticket))


def progress(visit: Visit, ticket: str) -> Reply:
    return {"text": visit.reported(ticket)}


class Events:
    def __init__(self, library: Library, viewer_of: Callable[[Request], Viewer]) -> None:
        self._library = library
        self._viewer_of = viewer_of
        self._progress: dict[tuple[str, str], str] = {}

    def server_function(self, handler: Handler) -> Callable[[object, gr.Request], Reply]:
        """The browser's fields are checked against the handler's annotations. Rights come from the request alone."""
        checked = validate_call(handler, config={"arbitrary_types_allowed": True})  # type: ignore[call-overload]

        def event(fields: object, request: gr.Request) -> Reply:
            connection = cast("Request", request)  # Gradio hands server functions Starlette's own request
            language = language_of(connection)
            if not isinstance(fields, dict):
                return {"error": say(language, "bad_request")}
            viewer = self._viewer_of(connection)
            visit = Visit(self._library.seen_by(viewer), language, self._progress, zone_of(connection))
            try:
                reply: Reply = checked(visit, **fields)
            except ValidationError:
                return {"error": say(language, "bad_request")}
            except Doc2DialError as error:
                return {"error": explain(error, language, viewer.admin)}
            return reply

        event.__name__ = handler.__name__
        return event
