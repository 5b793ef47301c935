"""PDFs and images: text layer or OCR, then layout, then blocks."""

from doc2dial.extraction.readers.pdf.reader import read_image, read_pdf

__all__ = ["read_image", "read_pdf"]
