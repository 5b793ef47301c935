"""Review tables: chosen documents by chosen questions, with answers that people approve or correct."""

from doc2dial.library.review_tables.catalogue import ReviewTables
from doc2dial.library.review_tables.columns import WantedColumn
from doc2dial.library.review_tables.table import ReviewTable

__all__ = ["ReviewTable", "ReviewTables", "WantedColumn"]
