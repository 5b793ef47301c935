"""Giving a document the corrections that were made to its text under another file name.

The plan already keeps a file that was only renamed, or only edited, as one document with its corrections. This covers a
file that was renamed and edited at once, and content that moves to another document: a draft moved over the published
file, an earlier version kept beside the new one, or a copy that starts to answer.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.corrections import StoredCorrection
from doc2dial.core.document import Section
from doc2dial.core.records import Edition
from doc2dial.core.report import Change, Outcome
from doc2dial.core.text import sentences
from doc2dial.ingest.scan import gone
from doc2dial.ingest.tasks import Task
from doc2dial.store import corrections, documents, lookup
from doc2dial.store.database import Connection
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage

_SHARED_TEXT = 0.6


def inheriting(storage: Storage, before: Sequence[Record]) -> list[Task]:
    """Tasks that copy corrections to the documents that answer with other content than they did `before`."""
    with storage.database.read() as connection:
        corrected = corrections.corrected_documents(connection)
        if not corrected:
            return []
        known, answered = {record.id for record in before}, _answering(before)
        fresh = [
            key for content, key in _answering(documents.everything(connection)).items() if content not in answered
        ]
        alike = defaultdict[tuple[str, str], list[Edition]](list)
        for edition in reversed(lookup.history(connection, corrected) if fresh else []):
            alike[edition.collection, edition.file].append(edition)
            alike[edition.collection, edition.title].append(edition)
        tasks = []
        for new in lookup.editions(connection, fresh).values():
            candidates = alike[new.collection, new.file] + alike[new.collection, new.title] * (
                new.document not in known
            )
            source = next((each for each in candidates if _continues(connection, new, each)), None)
            if source and (copies := _copies(connection, source, new)):
                tasks.append(Task(new.document, Change.REDONE, added=copies))
        return tasks


def with_new_keys(outcomes: Sequence[Outcome], corrected: Sequence[Outcome]) -> list[Outcome]:
    """The outcomes of an ingest, with the keys that their documents have after inheriting."""
    keys = {each.path: each.key for each in corrected}
    return [replace(each, key=keys.get(each.path, each.key)) for each in outcomes]


def _answering(records: Sequence[Record]) -> dict[tuple[int, str | None], int]:
    """The key of each document that answers, by its id and its content."""
    return {(record.id, record.file): record.key for record in records if record.key and not record.duplicate}


def _copies(connection: Connection, source: Edition, new: Edition) -> tuple[StoredCorrection, ...]:
    """The source's corrections that hold in the new document, and that it does not have already."""
    sections = corrections.sections_of(connection, new.key)
    theirs = corrections.of_document(connection, source.document)
    own = corrections.of_document(connection, new.document).followed(sections)
    return tuple(
        replace(each, id=corrections.NEW, key=new.key, correction=correction)
        for each, correction in zip(theirs.stored, theirs.followed(sections), strict=True)
        if correction and correction not in own
    )


def _continues(connection: Connection, new: Edition, old: Edition) -> bool:
    """Whether the new document is that file again, or takes its place with much the same text.

    A similar file beside the old one is not enough: two customers' contracts are similar too.
    """
    record = documents.get(connection, old.document)
    if record.id == new.document or record.standing == Standing.REMOVED:
        return False
    if old.file == new.file:
        return True
    if record.origin is None or new.origin is None:
        return False
    made_way = old.name == new.name != record.name and record.origin.parent == new.origin.parent
    if not made_way and not gone(record.origin):
        return False
    before, after = (_sentences(corrections.sections_of(connection, each.key)) for each in (old, new))
    return 2 * sum(map(len, before & after)) >= _SHARED_TEXT * sum(map(len, (*before, *after)))


def _sentences(sections: Sequence[Section]) -> set[str]:
    return {span.of(section.text) for section in sections for span in sentences(section.text)}
