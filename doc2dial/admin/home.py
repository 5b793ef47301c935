"""An open library: what all its views and threads share."""

import logging
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from doc2dial.admin.opening import open_database
from doc2dial.admin.originals import Originals
from doc2dial.core.document import Document
from doc2dial.core.errors import InputError
from doc2dial.core.schema import Schema
from doc2dial.core.settings import Settings
from doc2dial.store import documents, extractions, state
from doc2dial.store.records import State

if TYPE_CHECKING:
    from doc2dial.admin.embedding import Embeddings
    from doc2dial.admin.indexes import Indexes
    from doc2dial.admin.snapshot import Snapshots

_CACHE_BYTES = 400_000_000
# Estimates of the memory held, which count the tables that a dialogue hangs on a document.
_BYTES_A_CHARACTER, _BYTES_A_RUN, _BYTES_A_SECTION = 30, 450, 1000


def _weight(document: Document) -> int:
    return sum(
        _BYTES_A_SECTION + _BYTES_A_CHARACTER * len(section.text) + _BYTES_A_RUN * len(section.runs)
        for section in document.sections
    )


class Home:
    """The parts that need NumPy, FAISS or a model are loaded on first use, so that listing a library is quick."""

    def __init__(self, settings: Settings, create: bool) -> None:
        self.settings, self.folder = settings, settings.library
        self.database = open_database(settings, create)
        self.originals = Originals(self.folder)
        self.first_state = self.state()
        recent = LRUCache[object, Document](_CACHE_BYTES, lambda document: min(_weight(document), _CACHE_BYTES // 2))
        self.document = cached(recent, lock=Lock())(self.load)

    def state(self) -> State:
        with self.database.read() as connection:
            return state.get(connection)

    def load(self, key: int) -> Document:
        """As `document`, but past the cache, which bulk work would flush."""
        with self.database.read() as connection:
            return extractions.load(connection, key)

    def schemas(self) -> dict[str, Schema]:
        """The shipped ones, the library's own, and those given by file for some or all of its documents."""
        from doc2dial.extraction.facts import load_schemas, named_schema

        folders = self.settings.all_schema_folders
        with self.database.read() as connection:
            choices = filter(None, [self.settings.fact_schema, *documents.schema_choices(connection)])
        files = [each for each in choices if each.endswith(".toml") and Path(each).is_file()]
        try:
            by_file = [named_schema(each, folders) for each in files]
            return load_schemas(folders) | {schema.name: schema for schema in by_file}
        except InputError as error:  # a slip in a schema stops extraction, but must not stop questions
            logging.getLogger("doc2dial").warning("%s Until it is mended, questions use the shipped schemas.", error)
            return load_schemas(())

    @cached_property
    def embeddings(self) -> "Embeddings":
        from doc2dial.admin.embedding import Embeddings

        return Embeddings(self)

    @cached_property
    def indexes(self) -> "Indexes":
        from doc2dial.admin.indexes import Indexes

        return Indexes(self)

    @cached_property
    def snapshots(self) -> "Snapshots":
        from doc2dial.admin.snapshot import Snapshots

        return Snapshots(self)
