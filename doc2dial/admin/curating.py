"""The part of `Library` by which an admin corrects documents and sees what is missing."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from doc2dial.admin import correcting
from doc2dial.admin.browsing import Browsing
from doc2dial.core.corrections import Correction, HeadingCorrection
from doc2dial.core.document import Fact, Span
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.store import conversations, documents
from doc2dial.store.records import Failure, StoredCorrection, Turn


class Curating(Browsing):
    """A correction names what it means by the `key` that was looked at, and returns the document's key afterwards."""

    def failures(self) -> list[Failure]:
        """The files that did not go in, latest first."""
        with self._view.as_admin().database.read() as connection:
            return documents.failures(connection)

    def dismiss_failure(self, failure_id: int) -> None:
        if any(failure.id == failure_id for failure in self.failures()):
            with self._view.as_admin().database.write() as connection:
                documents.note_failure(connection, failure_id, None)

    def gaps(self, offset: int = 0, limit: int | None = 200) -> list[Turn]:
        """Everybody's questions that went unanswered or were voted down, latest first."""
        with self._view.as_admin().database.read() as connection:
            return conversations.gaps(connection, offset, limit)

    def corrections(self, key: int) -> list[StoredCorrection]:
        """Those of this key's document, oldest first."""
        home, document = self._view.as_admin(), self.edition(key).document
        with home.database.read() as connection:
            return documents.corrections_of(connection, document).get(document, [])

    def correct_heading(self, key: int, section: int, *, title: str | None = None, level: int | None = None) -> int:
        """Retitle a section, or move it to another level."""
        return self._correct(key, [correcting.altered(self._heading(key, section), title, level)])

    def remove_heading(self, key: int, section: int) -> int:
        """Make a section's heading body text, which joins the section before."""
        return self._correct(key, [replace(self._heading(key, section), level=None, title=None)])

    def add_heading(self, key: int, section: int, span: Span, level: int | None = None) -> int:
        """Make a heading of a line of a section's text, or of its opening words."""
        self._view.as_admin()
        return self._correct(key, [correcting.new_heading(self.document(key), section, span, level)])

    def correct_fact(self, key: int, old: Fact | None, new: Fact | None) -> int:
        """Replace a fact; add one if `old` is None, or delete it if `new` is.

        A new fact's `clause` may be its `object`, for the sentence around that; its `subject` may be empty.
        """
        self._view.as_admin()
        if old is None and new is None:
            raise InputError("Give the fact that is wrong, the one that is right, or both.")
        self._check_relations([new.relation] if new else [])
        document = self.document(key)
        wrong = [correcting.of_fact(document, old, wrong=True)] if old else []
        return self._correct(key, wrong + ([correcting.of_fact(document, new)] if new else []))

    def undo_correction(self, key: int, correction_id: int) -> int:
        if all(each.id != correction_id for each in self.corrections(key)):
            raise NotFoundError(f"This document has no correction {correction_id}. It may have been undone already.")
        return self._correct(key, [], [correction_id])

    def export_corrections(self, folder: Path | str) -> list[Path]:
        """Write each corrected document and its labels, for `doc2dial train`. Returns the documents' paths."""
        from doc2dial.admin.editing import export_corrected

        return export_corrected(self._view.as_admin(), Path(folder))

    def _heading(self, key: int, section: int) -> HeadingCorrection:
        earlier = [each.correction for each in self.corrections(key)]
        return correcting.of_heading(self.document(key), section, earlier)

    def _correct(self, key: int, added: Sequence[Correction], dropped: Collection[int] = ()) -> int:
        from doc2dial.admin.editing import correct

        return correct(self._view.as_admin(), self.edition(key), self._view.viewer.name, added, dropped)
