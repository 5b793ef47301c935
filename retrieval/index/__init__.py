"""A library's two derived indexes, kept in one folder that can be deleted and made again at any time."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

from filelock import FileLock

from doc2dial.core.document import Document
from doc2dial.core.errors import LibraryError
from doc2dial.retrieval.index.hits import Hit
from doc2dial.retrieval.index.lexical import LexicalIndex
from doc2dial.retrieval.index.vectors import VectorIndex
from doc2dial.retrieval.passages import Passages, Vectors, searchable

_FAILURES = (OSError, ValueError, EOFError, BadZipFile)


class SearchIndex:
    """Safe to search from many threads and processes while one syncs. Each index switches atomically."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._vector_file = folder, folder / "vectors.npz"
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(folder / "sync.lock")
        self._opening = FileLock(folder / "open.lock")  # Windows cannot replace a file while it is being read
        with self._explained(), self._opening:
            self._words = LexicalIndex(folder / "words")
        self._vectors, self._loaded = VectorIndex(None, {}), (0, 0, 0)
        self.reload()

    def reload(self) -> None:
        """Take up what another process has synced."""
        with self._explained():
            self._words.reload()
            if (stamp := self._stamp()) != self._loaded:
                with self._opening:
                    self._vectors, self._loaded = VectorIndex.load(self._vector_file), stamp

    def holds(self, keys: Collection[int]) -> bool:
        """Whether all these documents are in both indexes."""
        return self._words.keys.issuperset(keys) and all(key in self._vectors.counts for key in keys)

    def differences(self, keys: Collection[int]) -> set[int]:
        """The keys that either index lacks, or holds beyond these."""
        return (set(keys) ^ self._words.keys) | (set(keys) ^ self._vectors.counts.keys())

    def sync(
        self,
        wanted: Callable[[], Collection[int]],
        document: Callable[[int], Document],
        passages: Callable[[int], Passages],
    ) -> None:
        """Make both indexes hold exactly the keys that `wanted` names once other writers have finished."""

        def texts(key: int) -> list[str]:
            whole = document(key)
            return [searchable(whole, passage) for passage in passages(key).spans]

        with self._lock, self._explained():
            self.reload()
            keys = set(wanted())
            if missing := sorted(keys - self._words.keys):
                self._words.update(((key, texts(key)) for key in missing), ())
            if keys != self._vectors.counts.keys():
                vectors = self._vectors.holding(keys, lambda key: passages(key).vectors)
                vectors.save(self._vector_file, self._opening)
                self._vectors, self._loaded = vectors, self._stamp()
            # Last, so that an interrupted sync leaves one version of each document in both indexes.
            if extra := self._words.keys - keys:
                self._words.update((), extra)

    def idf(self, term: str) -> float:
        with self._explained():
            return self._words.idf(term)

    def by_words(self, weights: Mapping[str, float], limit: int, within: Collection[int]) -> list[Hit]:
        """The best passages of these documents by BM25, for terms with a weight each."""
        keys = frozenset(within)
        with self._explained():
            hits = self._words.search(weights, limit, None if self._words.keys <= keys else keys)
        return [hit for hit in hits if hit.key in keys]

    def by_vector(self, vector: Vectors, limit: int, within: Collection[int]) -> list[Hit]:
        """The nearest passages of these documents. Exact, unless they are the whole of a large library."""
        keys, vectors = frozenset(within), self._vectors
        return vectors.search(vector, limit, None if keys.issuperset(vectors.counts) else keys)

    def _stamp(self) -> tuple[int, int, int]:
        if not self._vector_file.exists():
            return 0, 0, 0
        status = self._vector_file.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # Tantivy fails with ValueError, or on some damaged files with a Rust panic, whose class cannot be imported.
            if not isinstance(error, _FAILURES) and type(error).__name__ != "PanicException":
                raise
            raise LibraryError(
                f"The search index in {self._folder} cannot be used: {error}. "
                "If the disk is full, make room and try again; otherwise run `doc2dial check --repair`."
            ) from error
