"""Verifying the word index's files. Tantivy writes a checksum into each, but does not test it when it reads them."""

import json
import struct
import zlib
from contextlib import suppress
from pathlib import Path

# A file is its data, a footer in JSON with the data's CRC-32, the footer's length, and a magic number.
_ENDING = struct.Struct("<II")
_MAGIC = 1337


def damaged_files(index: Path) -> list[Path]:
    """The files of the committed segments that fail their checksum. One that a writer deletes meanwhile is skipped."""
    damaged = []
    for meta in index.glob("*/meta.json"):
        try:
            segments = _segments(meta)
        except (ValueError, KeyError, TypeError):
            return [meta]
        for name, deletes in segments.items():
            for path in meta.parent.glob(f"{name}.*"):
                with suppress(FileNotFoundError):
                    if (path.suffix != ".del" or path.name == deletes) and not _is_sound(path.read_bytes()):
                        damaged.append(path)
    return sorted(damaged)


def _segments(meta: Path) -> dict[str, str | None]:
    """The name of each segment, with that of its current file of deletions, if it has one."""
    segments = {
        each["segment_id"].replace("-", ""): each["deletes"] for each in json.loads(meta.read_bytes())["segments"]
    }
    return {name: deletes and f"{name}.{deletes['opstamp']}.del" for name, deletes in segments.items()}


def _is_sound(content: bytes) -> bool:
    try:
        length, magic = _ENDING.unpack(content[-_ENDING.size :])
        footer = len(content) - _ENDING.size - length
        checksum = json.loads(content[footer : -_ENDING.size])["crc"]
    except (struct.error, ValueError, KeyError, TypeError):
        return False
    return bool(magic == _MAGIC and checksum == zlib.crc32(memoryview(content)[:footer]))
