"""A line of a file of conversations to answer."""

from typing import Any

import msgspec

from doc2dial.core.answer import Message
from doc2dial.core.errors import InputError


class _Request(msgspec.Struct):
    messages: list[Message]
    id: Any = None
    documents: list[int | str] | None = None


def request_of(line: str) -> tuple[Any, list[Message], list[int | str] | None]:
    """Its id, its messages and the documents to search."""
    try:
        request = msgspec.json.decode(line, type=_Request)
    except msgspec.DecodeError as error:
        raise InputError(f'{error}. Write {{"id": 1, "messages": [{{"role": "user", "content": "..."}}]}}.') from None
    return request.id, request.messages, request.documents
