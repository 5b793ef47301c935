"""Small PDFs, drawn word for word. Places are in points from the top left of an A4 page."""

from io import BytesIO

import pypdfium2 as pdfium
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from doc2dial.core.blocks import FURNITURE
from doc2dial.extraction.readers.pdf import read_pdf

WIDTH, HEIGHT = 595, 842
PLAIN, BOLD, SONG = "Helvetica", "Helvetica-Bold", "STSong-Light"
pdfmetrics.registerFont(UnicodeCIDFont(SONG))

COVER = (
    "We pay for loss of or damage to the boat while it lies at its mooring or is under way in coastal waters, "
    "provided that a competent person has charge of it and that every licence required by law is in force at the time."
)
CLAIMS = (
    "You must tell us of any event that may lead to a claim as soon as you reasonably can, keep every receipt for "
    "repairs, and let our surveyor see the damage before work starts unless delay would make the loss any worse."
)
GRACE = (
    "您支付首期保险费之后，如果到期没有支付续期保险费，从约定支付日的次日零时起六十日为宽限期，"
    "在此期间发生的保险事故我们仍然负责，但是给付时会扣除您欠交的保险费。"
)
COOLING = "从您签收合同的次日起有十五日的犹豫期，在此期间您可以要求解除合同，我们将无息退还您已经支付的全部保险费。"


def width_of(text, font=PLAIN, size=10):
    return pdfmetrics.stringWidth(text, font, size)


def wrapped(text, width, size=10):
    if text.isascii():
        return simpleSplit(text, PLAIN, size, width)
    count = int(width // size)
    return [text[start : start + count] for start in range(0, len(text), count)]


class Pdf:
    def __init__(self, **options):
        self.canvas = Canvas(BytesIO(), pagesize=(WIDTH, HEIGHT), **options)

    def text(self, x, y, words, font=None, size=10, **options):
        self.canvas.setFont(font or (PLAIN if words.isascii() else SONG), size)
        self.canvas.drawString(x, HEIGHT - y, words, **options)
        return self

    def lines(self, x, y, lines, size=10, font=None):
        """Returns the baseline of whatever comes next."""
        for line in lines:
            self.text(x, y, line, font, size)
            y += 1.3 * size
        return y + 0.8 * size

    def paragraph(self, x, y, words, width=450, size=10):
        return self.lines(x, y, wrapped(words, width, size), size)

    def rule(self, left, top, right, bottom):
        self.canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)

    def table(self, xs, y, rows, height=20, ruled=True, header=True):
        for number, row in enumerate(rows):
            for left, right, cell in zip(xs, xs[1:], row, strict=False):
                if ruled:
                    self.canvas.rect(left, HEIGHT - y - height, right - left, height)
                font = BOLD if header and number == 0 and cell.isascii() else None
                self.lines(left + 5, y + 13, cell.split("\n"), font=font)
            y += height
        return y + 25

    def page(self):
        self.canvas.showPage()
        return self

    def data(self):
        return self.canvas.getpdfdata()

    def read(self):
        return read_pdf("test.pdf", self.data())


def texts(reading):
    """Those of the blocks that are not furniture."""
    return [block.text for block in reading.blocks if block.kind not in FURNITURE]


def of_kind(reading, kind):
    return [block.text for block in reading.blocks if block.kind is kind]


def edited(data, change):
    """The PDF with `change` done to its first page."""
    document = pdfium.PdfDocument(data)
    change(document[0])
    document.save(out := BytesIO())
    document.close()
    return out.getvalue()


def photograph(data, dpi=150):
    document = pdfium.PdfDocument(data)
    picture = document[0].render(dpi / 72).to_pil().copy()
    document.close()
    return picture


def saved(picture, kind, **options):
    picture.save(out := BytesIO(), kind, **options)
    return out.getvalue()
