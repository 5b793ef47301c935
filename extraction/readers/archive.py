"""The ZIP archives that office documents are kept in."""

import zlib
from io import BytesIO
from typing import TypeAlias
from zipfile import BadZipFile, ZipFile

from lxml import etree

from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import MEGABYTE, Limits

Element: TypeAlias = etree._Element
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of the old Office formats, and of encrypted new ones


class Archive:
    """An archive within the limits. `kind` and `suffix` name its format in errors: "a Word document", ".docx"."""

    def __init__(self, data: bytes, limits: Limits, kind: str, suffix: str) -> None:
        self.damaged = UnreadableFileError(
            f"This is not {kind}, or it is damaged. Open it and save it as {suffix} again."
        )
        if data.startswith(COMPOUND_FILE):
            raise UnreadableFileError(
                f"This file has a password, or is in an older format. Save it as {suffix}, without a password."
            )
        try:
            self._zip = ZipFile(BytesIO(data))
        except BadZipFile as error:
            raise self.damaged from error
        # ZipFile never reads more of a member than its declared size.
        if sum(member.file_size for member in self._zip.infolist()) > limits.expanded_megabytes * MEGABYTE:
            raise LimitError(
                f"The file unpacks to more than the limit of {limits.expanded_megabytes} MB. "
                "Split it, or raise the limit."
            )
        self._names = {name.lower(): name for name in self._zip.namelist()}

    def read(self, name: str) -> bytes:
        """Return a member's bytes. A missing member is empty."""
        try:
            return self._zip.read(self._names[name.lower()]) if name.lower() in self._names else b""
        except (BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise self.damaged from error

    def parse(self, xml: bytes) -> Element:
        """Parse a member without resolving entities. No bytes give an empty element."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(xml or b"<missing/>", parser)
        except etree.XMLSyntaxError as error:
            raise self.damaged from error
