"""Packing values that are only ever read whole, as compressed MessagePack."""

import zlib
from typing import Any, TypeVar

import msgspec

from doc2dial.core.errors import LibraryError

Value = TypeVar("Value")


def _plain(number: Any) -> object:
    """Convert a NumPy scalar, which a stage may leave in its result, to a Python number."""
    return number.item()


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value, enc_hook=_plain), 1)


def unpack(packed: bytes, kind: type[Value]) -> Value:
    try:
        return msgspec.msgpack.decode(zlib.decompress(packed), type=kind, strict=False)
    except (zlib.error, msgspec.DecodeError) as error:
        raise LibraryError(f"Stored data is damaged ({error}). Run `doc2dial check --repair`.") from error


def as_builtins(value: object) -> Any:
    """The value as dicts, lists and scalars, for a JSON column."""
    return msgspec.to_builtins(value, enc_hook=_plain)
