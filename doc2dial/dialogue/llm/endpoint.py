"""One streamed chat completion from an OpenAI-compatible server.

OpenAI's own client is not used: it adds keys and headers from the OPENAI_* variables, which are for another server.
"""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import msgspec

_MOST_BYTES = 4_000_000  # of a response, in which each token takes a few hundred
_OPTIONS_REFUSED = (400, 422)
_UNFINISHED = (None, "length", "content_filter")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """`url` ends in `/v1` for most servers.

    `timeout` is in seconds, for each wait and for the whole reply. `size` is the most UTF-8 bytes of text in a request.
    """

    url: str
    model: str
    key: str | None = field(repr=False)
    timeout: float
    size: int


class UnusableError(Exception):
    """The endpoint gave no reply that may be shown. The message has none of the server's words, and may be logged."""


class _Delta(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Chunk(msgspec.Struct):
    """Chunks that report usage or a content filter's results have no choices, or no delta."""

    choices: list[_Choice] | None = None


def complete(endpoint: Endpoint, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]) -> Iterator[str]:
    """The reply so far, each time that it grows. The server is asked to keep to this JSON schema, if it can."""
    text, ending = "", None
    for line in _response_lines(endpoint, messages, schema):
        name, _, data = line.partition(b":")
        if name != b"data" or not data.strip():
            continue
        if data.strip() == b"[DONE]":
            break
        try:
            choices = msgspec.json.decode(data, type=_Chunk).choices or []
        except ValueError:
            raise UnusableError("the response is not a chat completion") from None
        for choice in choices[:1]:
            ending = choice.finish_reason or ending
            if choice.delta and choice.delta.content:
                yield (text := text + choice.delta.content)
    if ending in _UNFINISHED:
        raise UnusableError("the reply was cut short")


def _response_lines(
    endpoint: Endpoint, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]
) -> Iterator[bytes]:
    """A server that refuses the schema or the temperature is asked once more, without them."""
    import httpx2

    deadline = time.monotonic() + endpoint.timeout
    url = f"{endpoint.url.rstrip('/')}/chat/completions"
    headers = {"Content-Type": "application/json"}
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    plain = {"model": endpoint.model, "messages": messages, "stream": True}
    form = {"type": "json_schema", "json_schema": {"name": "choice", "strict": True, "schema": schema}}
    try:
        direct = httpx2.HTTPTransport() if _is_local(url) else None  # with a transport, proxy variables are ignored
        with httpx2.Client(headers=headers, timeout=endpoint.timeout, transport=direct) as client:
            for body in (plain | {"temperature": 0, "response_format": form}, plain):
                with client.stream("POST", url, content=json.dumps(body)) as response:
                    if response.is_success:
                        yield from _lines(response.iter_bytes(), deadline)
                        return
                    if body is plain or response.status_code not in _OPTIONS_REFUSED:
                        raise UnusableError(f"the server answered with status {response.status_code}")
    except httpx2.TimeoutException:
        raise UnusableError("it took longer than phrasing_timeout") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, ImportError) as error:
        # The last three come from a wrong certificate file, key or proxy.
        raise UnusableError(f"the server could not be reached: {type(error).__name__}") from None


def _lines(parts: Iterator[bytes], deadline: float) -> Iterator[bytes]:
    """The limits are checked at every part, since a server may go on sending without ever ending a line or an event."""
    unfinished, size = b"", 0
    for part in parts:
        size += len(part)
        if time.monotonic() > deadline:
            raise UnusableError("it took longer than phrasing_timeout")
        if size > _MOST_BYTES:
            raise UnusableError("the reply was too long")
        *lines, unfinished = (unfinished + part).split(b"\n")
        yield from lines
    yield unfinished


def _is_local(url: str) -> bool:
    """Whether the server is on this machine, so that documents must not go to it through a proxy."""
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
