"""The titles that one viewer is shown: each document's name, lengthened where another that they see has the same."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from threading import Lock

from doc2dial.core.records import Edition
from doc2dial.core.text import is_chinese, letters
from doc2dial.extraction.identity.words import YEAR, kind_of
from doc2dial.library.series import folders_of, grouped, in_series
from doc2dial.store import lookup, state
from doc2dial.store.database import Database

Qualifier = Callable[[Edition], str]

_MOST_FOLDERS = 3


def titled(editions: Iterable[Edition]) -> dict[int, Edition]:
    """Give these editions distinct titles and their series, and return them by key. No other document counts."""
    named = in_series([with_own_name(each) for each in editions])
    titles = {each.key: each.title for each in named}
    for namesakes in grouped(named, lambda each: letters(each.title)):
        titles |= {each.key: _qualified(each.title, words) for each, words in _told_apart(namesakes, _QUALIFIERS)}
    taken: set[str] = set()
    for key in titles:  # as when one is named "Policy (2024)"
        while letters(titles[key]) in taken:
            titles[key] += f" #{key}"
        taken.add(letters(titles[key]))
    return {
        each.key: each if each.title == titles[each.key] else replace(each, title=titles[each.key]) for each in named
    }


def with_own_name(edition: Edition) -> Edition:
    """Use the edition's name as its title. One that was stored without a name gets one from its title and file."""
    identity = edition.identity
    if not identity.name:
        from doc2dial.extraction.identity.titles import name_without_reading

        name = name_without_reading(edition.title, PurePath(edition.name).stem)
        year = YEAR.search(f"{name} {edition.name}")
        identity = replace(identity, name=name, kind=kind_of(name), date=identity.date or (year[0] if year else ""))
    unchanged = identity is edition.identity and edition.title == identity.name
    return edition if unchanged else replace(edition, title=identity.name, identity=identity)


class TitleCache:
    """What `titled` gives for the documents that answer, kept for each set of collections until they change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = Lock()
        self._published: int | None = None
        self._editions: Sequence[Edition] = ()
        self._seen: dict[frozenset[str] | None, Mapping[int, Edition]] = {}

    def shown(self, editions: Iterable[Edition], collections: frozenset[str] | None) -> list[Edition]:
        """These editions as a viewer of these collections, or of all, is shown them."""
        answering = self._of(collections)
        return [_as(each, answering.get(each.key)) for each in editions]

    def _of(self, collections: frozenset[str] | None) -> Mapping[int, Edition]:
        with self._lock, self._database.read() as connection:
            if (published := state.get(connection).published) != self._published:
                self._editions = list(lookup.answering(connection).values())
                self._published, self._seen = published, {}
            if collections not in self._seen:
                seen = (each for each in self._editions if collections is None or each.collection in collections)
                self._seen[collections] = titled(seen)
            return self._seen[collections]


def _as(edition: Edition, known: Edition | None) -> Edition:
    if known is None:
        return with_own_name(edition)
    return replace(
        edition, title=known.title, identity=known.identity, series=known.series, newer_editions=known.newer_editions
    )


def _told_apart(namesakes: Sequence[Edition], qualifiers: Sequence[Qualifier]) -> Iterator[tuple[Edition, list[str]]]:
    """Pair each namesake with the words that tell it apart, from the first qualifiers that all have and that differ."""
    for position, qualifier in enumerate(qualifiers if len(namesakes) > 1 else ()):
        groups = grouped(namesakes, partial(_letters_of, qualifier))
        if len(groups) > 1 and all(map(qualifier, namesakes)):
            for group in groups:
                for each, more in _told_apart(group, qualifiers[position + 1 :]):
                    yield each, [qualifier(each), *more]
            return
    yield from ((each, []) for each in namesakes)


def _letters_of(qualifier: Qualifier, edition: Edition) -> str:
    return letters(qualifier(edition))


def _qualified(title: str, words: Sequence[str]) -> str:
    if not words:
        return title
    return f"{title}（{'，'.join(words)}）" if is_chinese(title) else f"{title} ({', '.join(words)})"


def _folder(depth: int, edition: Edition) -> str:
    """One folder's name. Only admins may see a file's whole path on the server."""
    return "".join(folders_of(edition)[depth : depth + 1])


_QUALIFIERS: tuple[Qualifier, ...] = (
    lambda each: each.identity.publisher,
    lambda each: " & ".join(each.identity.parties),
    lambda each: each.identity.date[:4] * (each.series is not None),
    lambda each: each.identity.edition,
    lambda each: each.identity.date * (each.series is not None),
    lambda each: each.name,
    *(partial(_folder, depth) for depth in range(_MOST_FOLDERS)),
    lambda each: each.collection,
)
