"""The part of `Library` that looks things up, and that a reader may use."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from doc2dial.admin import conversation
from doc2dial.admin.conversation import Conversation
from doc2dial.admin.correcting import section_at
from doc2dial.admin.fact_table import FactTable, Row, Statement
from doc2dial.admin.view import View, Within
from doc2dial.core.answer import Answer, Citation, Message
from doc2dial.core.blocks import Box
from doc2dial.core.document import Document, Span
from doc2dial.core.errors import InputError, LibraryError, NotFoundError
from doc2dial.core.schema import Schema
from doc2dial.store import catalogue, conversations
from doc2dial.store.records import Edition, StatedFact, Thread

if TYPE_CHECKING:
    from PIL.Image import Image

    from doc2dial.admin.diff import Difference


class Browsing:
    """Whatever the viewer may not see is left out of lists, and raises `NotFoundError` when it is named."""

    _view: View

    def ask(self, question: str | Sequence[Message], within: Within = None) -> Answer:
        """Answer a question, or the last of these messages given the others. Nothing is stored."""
        return deque(self.stream(question, within), 1)[0]

    def stream(self, question: str | Sequence[Message], within: Within = None) -> Iterator[Answer]:
        """As `ask`, after the growing drafts of the reply if phrasing is on. The last is final."""
        from doc2dial.admin.asking import answers

        return answers(self._view, [Message("user", question)] if isinstance(question, str) else question, within)

    def search(self, query: str, limit: int = 10, within: Within = None) -> list[Citation]:
        """The best sections by words and meaning, each with its best passage as the highlight."""
        from doc2dial.admin.asking import search

        return search(self._view, query, limit, within)

    def starters(self, within: Within = None) -> list[str]:
        """Questions that these documents can answer."""
        from doc2dial.admin.asking import starters

        return starters(self._view, within)

    def converse(self, conversation_id: str | None = None) -> Conversation:
        """Begin a stored conversation, or take up one of the viewer's own."""
        return Conversation.of(self._view, conversation_id)

    def conversations(self, limit: int | None = None) -> list[Thread]:
        """The viewer's own, latest first."""
        with self._view.home.database.read() as connection:
            return conversations.owned_by(connection, self._view.viewer.name, limit)

    def vote(self, turn_id: str, value: int) -> None:
        """1 for thumbs up, -1 for down, 0 to take it back."""
        conversation.vote(self._view, turn_id, value)

    def documents(self, search: str = "", offset: int = 0, limit: int | None = None) -> list[Edition]:
        """The documents that answer, by name. Each word of `search` must be in the name or the title."""
        with self._view.home.database.read() as connection:
            found = catalogue.current(connection, self._view.collections, search, offset, limit)
        return [self._view.shown(edition) for edition in found]

    def count(self, search: str = "") -> int:
        with self._view.home.database.read() as connection:
            return catalogue.count(connection, self._view.collections, search)

    def collections(self) -> dict[str, int]:
        """How many documents each has."""
        with self._view.home.database.read() as connection:
            return catalogue.collection_sizes(connection, self._view.collections)

    def edition(self, key: int) -> Edition:
        """The catalogue's line for any key, current or not."""
        return self._view.edition(key)

    def find(self, reference: int | str | Path) -> Edition:
        """As `edition`, or the one that answers for the document with this name or path."""
        return self._view.find(reference)

    def versions(self, key: int) -> list[Edition]:
        """The latest extraction of each version of this key's document, oldest version first."""
        return list({edition.version: edition for edition in self._view.history(key)}.values())

    def previous(self, key: int) -> Edition:
        """The version before this key's."""
        edition = self.edition(key)
        if earlier := [each for each in self.versions(key) if each.version < edition.version]:
            return earlier[-1]
        raise NotFoundError(f"{edition.name} has no earlier version. Name a second document to compare it with.")

    def document(self, key: int) -> Document:
        """Its sections and facts. An old key gives the text as it was."""
        return self._view.home.document(self.edition(key).key)

    def original(self, key: int) -> Path:
        """The stored file, which must not be changed."""
        edition = self.edition(key)
        path = self._view.home.originals.path(edition.file)
        if not path.is_file():
            raise LibraryError(f"The original of {edition.name} is missing. Run `doc2dial check --repair`.")
        return path

    def page_image(self, key: int, page: int, scale: float = 1.5) -> "Image":
        """`scale` is in pixels a point."""
        from doc2dial.extraction.pages import render_page

        document = self.document(key)
        if not 1 <= page <= len(document.pages):
            raise NotFoundError(f"{document.source} has no page {page} to show.")
        return render_page(self.original(key), page, scale)

    def boxes(self, key: int, section: int, span: Span | None = None, *, in_heading: bool = False) -> list[Box]:
        """Where these words of a section's text or heading are printed; all of it without a `span`."""
        from doc2dial.extraction.pages import boxes_of

        document = self.document(key)
        part = section_at(document, section)
        text, runs = (part.heading, part.heading_runs) if in_heading else (part.text, part.runs)
        return boxes_of(self.original(key), text, runs, span or Span(0, len(text))) if document.pages else []

    def diff(self, old: int, new: int) -> "Difference":
        """The clauses and facts that differ between two keys: two versions, or two documents."""
        from doc2dial.admin.diff import compare

        return compare(self.document(old), self.document(new))

    def schemas(self) -> dict[str, Schema]:
        """By name. Their relations carry the labels in each language."""
        return self._view.home.schemas()

    def relations(self) -> dict[str, int]:
        """How many facts of each relation the documents state."""
        with self._view.home.database.read() as connection:
            return catalogue.relation_counts(connection, self._view.collections)

    def facts(
        self,
        relations: Collection[str] = (),
        within: Within = None,
        search: str = "",
        offset: int = 0,
        limit: int | None = None,
    ) -> list[StatedFact]:
        """Of these relations, or of all. Each word of `search` must be in the subject, the value or the clause."""
        self._check_relations(relations)
        keys = None if within is None else self._view.resolved(within)
        with self._view.home.database.read() as connection:
            seen = self._view.collections
            return catalogue.stated_facts(connection, seen, relations or None, keys, search, offset, limit)

    def fact_table(
        self,
        relations: Sequence[str] = (),
        within: Within = None,
        search: str = "",
        offset: int = 0,
        limit: int | None = None,
    ) -> FactTable:
        """Documents by relations. `search`, `offset` and `limit` choose the rows as in `documents`."""
        self._check_relations(relations)
        if within is None:
            rows = self.documents(search, offset, limit)
        else:
            keys = self._view.resolved(within)
            rows = [edition for edition in self.documents(search) if edition.key in keys][offset:][:limit]
        table, columns = {edition.key: Row(edition, {}) for edition in rows}, dict.fromkeys(relations)
        with self._view.home.database.read() as connection:
            stated = catalogue.stated_facts(connection, self._view.collections, relations or None, table, "", 0, None)
        for each in stated:
            columns[each.fact.relation] = None
            cell = table[each.key].cells.setdefault(each.fact.relation, [])
            cell.append(Statement(each.fact, each.text, " ".join(each.clause.split()), each.page))
        return FactTable(tuple(columns), tuple(table.values()))

    def _check_relations(self, relations: Collection[str]) -> None:
        known = {name for schema in self.schemas().values() for name in schema.by_name} if relations else set()
        if (unknown := set(relations) - known) and (unknown := unknown - self.relations().keys()):
            raise InputError(f"There is no relation {min(unknown)}. Choose from: {', '.join(sorted(known))}.")
