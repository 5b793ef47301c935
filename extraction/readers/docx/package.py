"""The XML parts of a .docx archive."""

import posixpath
import zlib
from io import BytesIO
from typing import TypeAlias
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree

from doc2dial.core.blocks import Metadata
from doc2dial.core.errors import LimitError, UnreadableFileError
from doc2dial.core.limits import MEGABYTE, Limits

Element: TypeAlias = etree._Element
_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_NAMESPACE = "http://purl.oclc.org/ooxml/wordprocessingml/main"
W = f"{{{_NAMESPACE}}}"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of .doc files, and of encrypted .docx ones
_DAMAGED = "This is not a Word document, or it is damaged. Open it in Word and save it as .docx again."


def value(element: Element | None, child: str) -> str | None:
    """The `w:val` of a child. It is "" where the child has none, and None where there is no such child."""
    found = None if element is None else element.find(W + child)
    return None if found is None else str(found.get(f"{W}val", ""))


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isdecimal() else default


def is_on(text: str | None) -> bool:
    return text not in (None, "0", "false", "off", "none")


class Package:
    def __init__(self, data: bytes, limits: Limits) -> None:
        if data.startswith(_COMPOUND_FILE):
            raise UnreadableFileError(
                "This Word file has a password, or is in the old .doc format. Save it as .docx, without a password."
            )
        try:
            self._archive = ZipFile(BytesIO(data))
        except BadZipFile as error:
            raise UnreadableFileError(_DAMAGED) from error
        # ZipFile never reads more of a member than its declared size.
        if sum(member.file_size for member in self._archive.infolist()) > limits.expanded_megabytes * MEGABYTE:
            raise LimitError(
                f"The file unpacks to more than the limit of {limits.expanded_megabytes} MB. "
                "Split it, or raise the limit."
            )
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self._main = next(iter(self._related("", "officeDocument")), "")
        body = self._parse(self._main).find(f"{W}body")
        if body is None:
            raise UnreadableFileError(_DAMAGED)
        self.body: Element = body

    def parts(self, kind: str) -> list[Element]:
        """The roots of the document's parts of one kind, such as "styles" or "header"."""
        return [self._parse(name) for name in self._related(self._main, kind)]

    def metadata(self) -> Metadata:
        """The document's properties. Damaged ones are left out, since the text can be read without them."""
        try:
            names = [*self._related("", "core-properties"), *self._related("", "extended-properties")]
            properties = {
                etree.QName(each).localname: each.text for name in names for each in self._parse(name).iter("{*}*")
            }
        except UnreadableFileError:
            return Metadata()
        return Metadata(*(properties.get(key) or "" for key in ("title", "creator", "Company")))

    def _related(self, source: str, kind: str) -> list[str]:
        folder, name = posixpath.split(source)
        links = self._parse(posixpath.join(folder, "_rels", f"{name}.rels"))
        targets = (unquote(link.get("Target", "")) for link in links if link.get("Type", "").endswith(f"/{kind}"))
        return [posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets]

    def _parse(self, name: str) -> Element:
        """A missing part reads as an empty one."""
        if name.lower() not in self._names:
            return etree.Element("missing")
        try:
            xml = self._archive.read(self._names[name.lower()]).replace(_STRICT_NAMESPACE.encode(), _NAMESPACE.encode())
            return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
        except (BadZipFile, zlib.error, RuntimeError, EOFError, etree.XMLSyntaxError) as error:
            raise UnreadableFileError(_DAMAGED) from error
