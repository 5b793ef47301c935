"""A file's content. That of a web page includes the style sheets beside it, which decide what it shows."""

import codecs
import re
from base64 import b64encode
from html import unescape
from pathlib import Path
from urllib.parse import unquote

_PAGES = (".html", ".htm")
_LARGEST_SHEETS = 5_000_000  # bytes, for all of a page's together
_MOST_SHEETS = 50
_DEEPEST_IMPORT = 3
_LINK = re.compile(r"<link\b(?=[^<>]*\bstylesheet\b)[^<>]*?\bhref\s*=\s*(\"[^\"<>]*\"|'[^'<>]*'|[^\s<>]+)", re.I)
_IMPORT = re.compile(r"@import\s*(?:url\(\s*)?(\"[^\"\n]*\"|'[^'\n]*'|[^\s;()]+)", re.I)
_NOT_RELATIVE = re.compile(r"[/\\]|.*:")


def is_web_page(path: Path) -> bool:
    return path.suffix.lower() in _PAGES


def content_of(path: Path) -> bytes:
    """Read a file. In a web page, each link to a local style sheet becomes a `data:` address that holds the sheet.

    The page is then whole wherever it is stored or read. Only .css files at relative addresses are opened.
    """
    data = path.read_bytes()
    return _Embedding().of(data, path.parent, 0) if is_web_page(path) else data


class _Embedding:
    """Counts what one page has taken in, since sheets may import each other without end."""

    def __init__(self) -> None:
        self._sheets, self._bytes = _MOST_SHEETS, _LARGEST_SHEETS

    def of(self, data: bytes, folder: Path, depth: int) -> bytes:
        """Every byte but those of the addresses stays as it is."""
        wide = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(data[:2])
        codec = wide if wide and len(data) % 2 == 0 else "latin-1"

        def embedded(match: re.Match[str]) -> str:
            address = match[1].strip("\"'")
            address = address if codec == wide else _as_declared(address.encode(codec), data)
            sheet = self._sheet(folder, address, depth + 1)
            start = match[0][: match.start(1) - match.start()]
            return match[0] if sheet is None else f'{start}"data:text/css;base64,{b64encode(sheet).decode()}"'

        text = data.decode(codec, "surrogatepass")
        for pattern in (_IMPORT,) if depth else (_LINK, _IMPORT):
            text = pattern.sub(embedded, text)
        return text.encode(codec, "surrogatepass")

    def _sheet(self, folder: Path, address: str, depth: int) -> bytes | None:
        name = unquote(re.split("[?#]", unescape(address).strip())[0])
        if _NOT_RELATIVE.match(name) or depth > _DEEPEST_IMPORT:
            return None
        try:
            path = (folder / name.replace("\\", "/")).resolve()
            if not (path.suffix.lower() == ".css" and path.is_file()):
                return None
            if not self._sheets or path.stat().st_size > self._bytes:
                return None
            sheet = path.read_bytes()
        except (OSError, ValueError, RuntimeError):  # a browser too shows the page without it
            return None
        self._sheets, self._bytes = self._sheets - 1, self._bytes - len(sheet)
        return self.of(sheet, path.parent, depth)


def _as_declared(address: bytes, page: bytes) -> str:
    from w3lib.encoding import html_body_declared_encoding

    try:
        return address.decode()
    except UnicodeDecodeError:
        return address.decode(html_body_declared_encoding(page) or "cp1252", "replace")
