from doc2dial.core.blocks import Page, Reading
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.pdf.assembly import blocks_of
from doc2dial.extraction.readers.pdf.native import loaded, opened
from doc2dial.extraction.readers.pdf.sheet import Sheet
from doc2dial.extraction.readers.pdf.textlayer import read_layer


def read_pdf(name: str, data: bytes, limits: Limits = Limits()) -> Reading:
    sheets = []
    with opened(data) as document:
        for index in range(len(document)):
            with loaded(document, index) as page:
                size = page.get_size()
                sheets.append(read_layer(page, index + 1) or Sheet(index + 1, Page(*size, True), *size))
    return Reading(name, blocks_of(sheets), tuple(sheet.page for sheet in sheets))
