"""Keeping the derived indexes in step with SQL. SQL is written first; the indexes follow, and can always catch up."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from doc2dial.core.errors import LibraryError, NotFoundError
from doc2dial.retrieval.index import SearchIndex
from doc2dial.store import extractions, lookup, old_indexes, state
from doc2dial.store.database import Connection, Database
from doc2dial.store.embeddings import Embeddings
from doc2dial.store.originals import writing
from doc2dial.store.records import INDEX_VERSION, LibraryState, new_index_name

Result = TypeVar("Result")

# A sync rewrites the vector file, so in a long job they come further apart as they take longer.
_SOONEST_SECONDS = 5
_LATEST_SECONDS = 60
_WORK_PER_SYNC = 10


def switch(connection: Connection, target: LibraryState) -> None:
    """Make the library use the index and the vector space that `target` names."""
    state.update(connection, index_name=target.index_name, space=target.space)
    state.note_change(connection, publish=True)


class Indexes:
    def __init__(self, library: Path, database: Database, embeddings: Embeddings) -> None:
        self._library = library
        self._folder = library / "index"
        self._database = database
        self._embeddings = embeddings

    @staticmethod
    def outdated(current: LibraryState) -> bool:
        """Whether a release with another index format made it."""
        return current.index_name.partition("-")[0] != INDEX_VERSION

    def folder_of(self, current: LibraryState) -> Path:
        return self._folder / current.index_name

    def open(self, current: LibraryState) -> SearchIndex:
        """Open the index that this state names. The object does not change when another one is synced."""
        with writing(self._folder):
            return SearchIndex(self.folder_of(current))

    def synced(self, current: LibraryState) -> tuple[SearchIndex, set[int]]:
        """Bring an index up to date with SQL. Returns it, with the keys that it should now hold."""
        index = self.open(current)
        keys: set[int] = set()

        def wanted() -> set[int]:
            with self._database.read() as connection:
                keys.update(lookup.current_keys(connection))
            return keys

        index.sync(wanted, partial(extractions.read, self._database), partial(self._embeddings.load, state=current))
        return index, keys

    def publish(self) -> None:
        """Index what has been stored, and tell every process."""
        _, keys = self.retried(self.synced)
        with self._database.write() as connection:
            extractions.drop_unused_vectors(connection, keys)
            state.note_change(connection, publish=True)

    def catch_up(self) -> None:
        """Publish what an interrupted writer left unindexed."""
        with self._database.read() as connection:
            keys = lookup.current_keys(connection)
        if self.retried(self.open).differences(keys):
            self.publish()

    def busy(self) -> bool:
        """Whether a writer is at work that will publish by itself."""
        try:
            with FileLock(self._library / "busy.lock", blocking=False):
                return False
        except Timeout:
            return True

    @contextmanager
    def batch(self) -> Iterator[Callable[[], None]]:
        """Group changes so that they are published now and then, and at the end. Call what this yields after each."""
        busy = FileLock(self._library / "busy.lock", blocking=False)
        due, pending = time.monotonic() + _SOONEST_SECONDS, False

        def claim() -> None:
            with writing(self._library), suppress(Timeout):
                busy.acquire()

        def changed() -> None:
            nonlocal due, pending
            claim()
            started, pending = time.monotonic(), True
            if started >= due:
                self.publish()
                pause = _WORK_PER_SYNC * (time.monotonic() - started)
                due, pending = time.monotonic() + min(max(pause, _SOONEST_SECONDS), _LATEST_SECONDS), False

        try:
            claim()
            yield changed
            if pending:
                self.publish()
        finally:
            busy.release(force=True)

    def retried(self, use: Callable[[LibraryState], Result]) -> Result:
        """Call `use` with the library's state, and again if it fails because the index was replaced meanwhile."""
        while True:
            current = state.read(self._database)
            try:
                return use(current)
            except (LibraryError, NotFoundError):
                if state.read(self._database).published == current.published:
                    raise

    @contextmanager
    def rebuilding(self) -> Iterator[LibraryState]:
        """Lock out other rebuilds and yield a state with a new index name. Afterwards, delete the unused index."""
        with writing(self._library), old_indexes.rebuild_lock(self._library):
            yield replace(state.read(self._database), index_name=new_index_name())
        old_indexes.sweep(self._library, self._database)

    def rebuild(self) -> None:
        """Make both indexes afresh from SQL, and switch to them at once."""
        with self.rebuilding() as target:
            self.retried(lambda _: self.synced(target))
            with self._database.write() as connection:
                switch(connection, target)
