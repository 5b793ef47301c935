"""Word documents, read as Word shows them with all tracked changes accepted."""

from doc2dial.core.blocks import Reading
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.docx.body import Body
from doc2dial.extraction.readers.docx.package import Package


def read_docx(name: str, data: bytes, limits: Limits) -> Reading:
    package = Package(data, limits)
    return Reading(name, tuple(Body(package, limits).read()), metadata=package.metadata())
