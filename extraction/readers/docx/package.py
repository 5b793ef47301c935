"""The XML parts of a .docx archive."""

import posixpath
from urllib.parse import unquote

from lxml import etree

from doc2dial.core.blocks import Metadata
from doc2dial.core.errors import UnreadableFileError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.archive import Archive, Element

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_NAMESPACE = "http://purl.oclc.org/ooxml/wordprocessingml/main"
W = f"{{{_NAMESPACE}}}"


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
        self._archive = Archive(data, limits, "a Word document", ".docx")
        self._main = next(iter(self._related("", "officeDocument")), "")
        body = self._parse(self._main).find(f"{W}body")
        if body is None:
            raise self._archive.damaged
        self.body: Element = body
        self._targets = {link.get("Id"): target for link, target in self._links(self._main)}

    def parts(self, kind: str) -> list[Element]:
        """The roots of the document's parts of one kind, such as "styles" or "header"."""
        return [self._parse(name) for name in self._related(self._main, kind)]

    def linked(self, link: str | None) -> tuple[str, bytes]:
        """Return the name and bytes of the part that the body refers to by this id. Both are empty if there is none."""
        name = self._targets.get(link, "") if link else ""
        return name, self._archive.read(name)

    def linked_xml(self, link: str | None) -> Element:
        return self._parse(self.linked(link)[0])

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
        return [target for link, target in self._links(source) if link.get("Type", "").endswith(f"/{kind}")]

    def _links(self, source: str) -> list[tuple[Element, str]]:
        folder, name = posixpath.split(source)
        return [
            (link, posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"))
            for link in self._parse(posixpath.join(folder, "_rels", f"{name}.rels"))
        ]

    def _parse(self, name: str) -> Element:
        return self._archive.parse(self._archive.read(name).replace(_STRICT_NAMESPACE.encode(), _NAMESPACE.encode()))
