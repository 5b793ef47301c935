"""The tables, one module a topic. A change needs a revision in migrations/, and `REVISION` raised to it.

No table has a sequence: numbers come from `library.last_number`, so rows copy between databases as they are.
"""

from doc2dial.store.tables import (
    accounts,
    activity,
    conversations,
    corrections,
    documents,
    names,
    review,
    review_tables,
    tags,
)
from doc2dial.store.tables.base import metadata

__all__ = [
    "REVISION",
    "REVISION_TABLE",
    "accounts",
    "activity",
    "conversations",
    "corrections",
    "documents",
    "metadata",
    "names",
    "review",
    "review_tables",
    "tags",
]

REVISION = "0007"
REVISION_TABLE = "doc2dial_revision"
