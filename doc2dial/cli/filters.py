"""The options by which a command's documents are filtered."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

_DATE = "2024, 2024-05 or 2024-05-20"


def _options(
    *,
    tag: Annotated[list[str] | None, typer.Option(help="Only documents with this tag. May be repeated.")] = None,
    kind: Annotated[str, typer.Option(help="Only this kind of document, such as policy.", show_default=False)] = "",
    publisher: Annotated[str, typer.Option(help="Only publishers with this in their name.", show_default=False)] = "",
    since: Annotated[str, typer.Option(help=f"Only documents issued from {_DATE} on.", show_default=False)] = "",
    until: Annotated[str, typer.Option(help="Only documents issued up to this date.", show_default=False)] = "",
    collection: Annotated[str, typer.Option(help="Only this collection.", show_default=False)] = "",
) -> None:
    """Declares the options."""


def with_filter(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the filter's options, which it receives together as its keyword `filter`."""
    signature, options = inspect.signature(command), inspect.signature(_options).parameters

    @wraps(command)
    def filtered(**given: Any) -> None:
        from doc2dial.core.filters import Filter

        fields = {name: given.pop(name) for name in options}
        command(**given, filter=Filter(fields.pop("tag") or (), **fields))

    parameters = [*(each for each in signature.parameters.values() if each.name != "filter"), *options.values()]
    filtered.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    filtered.__annotations__ = {each.name: each.annotation for each in parameters}
    return filtered
