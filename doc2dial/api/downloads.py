"""Replies that are files."""

import re
from datetime import datetime
from typing import Any
from urllib.parse import quote

from fastapi.responses import Response

_NAME_CHARACTERS = 60
_MEDIA_TYPES = {
    "bin": "application/octet-stream",
    "csv": "text/csv",
    "jpg": "image/jpeg",
    "json": "application/json",
    "txt": "text/plain",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def files(*formats: str) -> dict[int | str, dict[str, Any]]:
    """A route's reply in the OpenAPI description: a file in one of these formats."""
    return {
        200: {"content": {_MEDIA_TYPES[each]: {"schema": {"type": "string", "format": "binary"}} for each in formats}}
    }


def download(content: bytes, title: str, day: datetime, format: str) -> Response:
    """A file to save, named by its date and the words of its title."""
    words = " ".join(re.findall(r"\w+", title))[:_NAME_CHARACTERS].strip()
    name = f"{day:%Y-%m-%d} {words}".strip()
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}.{format}"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[format])
