"""Verifying SQL, the originals and the indexes against each other, and rebuilding what is derived."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from doc2dial.core.blocks import Reading
from doc2dial.core.errors import Doc2DialError, LibraryError
from doc2dial.core.report import Change, OnProgress, Progress, Stage
from doc2dial.core.viewer import UNASSIGNED
from doc2dial.extraction.readers.linked import content_of
from doc2dial.ingest.flow import run_tasks
from doc2dial.ingest.reindex import staleness
from doc2dial.ingest.scan import gone
from doc2dial.ingest.tasks import Task
from doc2dial.ingest.workers import Workers
from doc2dial.store import documents, extractions, lookup, review_tables, state
from doc2dial.store.codec import unpack
from doc2dial.store.database import Connection
from doc2dial.store.embeddings import unpacked
from doc2dial.store.originals import DRAFT, name_of, write_whole, writing
from doc2dial.store.records import Record, Standing
from doc2dial.store.storage import Storage
from doc2dial.upkeep.checksums import damaged_files

_DRAFT_SECONDS = 3600  # a younger one may be a running import's


@dataclass(slots=True)
class CheckReport:
    """The library is sound if there are no `problems`. `notes` are harmless; `repaired` were problems before."""

    documents: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    repaired: list[str] = field(default_factory=list)
    _damaged: list[int] = field(default_factory=list)


def check(storage: Storage, progress: OnProgress) -> CheckReport:
    if damage := storage.database.damage():
        return CheckReport(problems=[f"The database is damaged: {each}. Restore a backup." for each in damage])
    report = CheckReport()
    with storage.database.read() as connection:
        records = documents.everything(connection)
        report.problems += _contradictions(records)
        current = [record for record in records if record.key]
        report.documents = sum(not record.duplicate for record in current)
        for done, record in enumerate(current, 1):
            if fault := _fault_of(connection, record):
                report.problems.append(f"{record.name}: {fault}")
                report._damaged.append(record.id)
            progress(Progress("Checking", done, len(current)))
        if cells := review_tables.damaged_cells(connection):
            report.problems.append(
                f"Cells of review tables are damaged: {len(cells):,}. A repair has them filled afresh."
            )
        needed = extractions.files(connection)
    unsound = [file for file in needed if not storage.originals.sound(file)]
    with storage.database.read() as connection:
        needed = extractions.files(connection)  # again, since a purge may have run meanwhile
    report.problems += [
        f"{needed[file]}: its original is missing or damaged. Copy {storage.originals.path(file)} from a backup."
        for file in unsound
        if file in needed
    ]
    report.problems += _index_faults(storage) if not report._damaged else []
    report.notes += _notes(
        storage, records, len([each for each in storage.originals.present() if each.name not in needed])
    )
    return report


def repair(storage: Storage, workers: Workers, progress: OnProgress) -> CheckReport:
    """Recover originals, extract damaged documents again and rebuild the indexes. Nothing irreplaceable is deleted."""
    before = check(storage, progress)
    if storage.database.damage():
        return before
    _recover_originals(storage)
    _clear_strays(storage)
    with storage.database.write() as connection:
        review_tables.drop_cells(connection, review_tables.damaged_cells(connection))
    tasks = [Task(document, Change.REDONE, redo=Stage.READING, damaged=True) for document in before._damaged]
    run_tasks(storage, tasks, workers, progress, publish=False)
    with suppress(LibraryError, ValueError):  # what is still damaged is reported below
        storage.indexes.rebuild()
    after = check(storage, progress)
    after.repaired = [problem for problem in before.problems if problem not in after.problems]
    return after


def _contradictions(records: list[Record]) -> Iterator[str]:
    """Problems in which two records disagree."""
    origins = Counter(record.origin for record in records if record.origin)
    yield from (f"{origin} is recorded {count} times." for origin, count in origins.items() if count > 1)
    answering = Counter((record.collection, record.file) for record in records if record.key and not record.duplicate)
    for record in records:
        if record.key and (record.standing != Standing.LIVE or answering[record.collection, record.file] != 1):
            yield f"{record.name}: its record contradicts another. Remove it and ingest it again."


def _fault_of(connection: Connection, record: Record) -> str | None:
    """What is wrong with a document's current extraction, if anything."""
    key = record.key or 0
    try:
        edition, document = lookup.editions(connection, [key]).get(key), extractions.load(connection, key)
        reading = extractions.reading(connection, str(record.file))
        vectors = extractions.vectors_of(connection, key, state.get(connection).space)
        if edition is None or reading is None or vectors is None:
            return "its reading or its vectors are missing."
        unpack(reading[1], Reading)
        extractions.found_facts(connection, key)
        passages, sections = unpacked(*vectors).spans, document.sections
    except (Doc2DialError, ValueError):
        return "its stored data cannot be decoded."
    if (edition.file, edition.sections, edition.facts) != (record.file, len(sections), len(document.facts)):
        return "some of its sections or facts are missing."
    ends = [(each.section, each.end) for each in passages]
    ends += [(fact.section, 0 if fact.in_heading else fact.object.end) for fact in document.facts]
    if any(index >= len(sections) or end > len(sections[index].text) for index, end in ends):
        return "its facts or vectors do not fit its text."
    return None


def _index_faults(storage: Storage) -> list[str]:
    """What is wrong with the indexes, after any that is only behind has caught up."""
    if damaged := damaged_files(storage.indexes.folder_of(storage.state())):
        return [f"A file of the search index is damaged: {path}." for path in damaged]
    try:
        index, keys = storage.indexes.retried(storage.indexes.synced)
    except LibraryError as error:
        return [str(error)]
    wrong = index.differences(keys)
    return [f"The indexes disagree with the database about {len(wrong)} documents."] if wrong else []


def _notes(storage: Storage, records: list[Record], strays: int) -> Iterator[str]:
    waiting = [record for record in records if record.standing == Standing.LIVE and not record.key]
    current = storage.state()
    new_model = current.embedding_id not in (None, storage.embeddings.wanted(current).id)
    counts = {
        "Files that failed (see `doc2dial list --failures`)": sum(bool(record.failure) for record in records),
        "Documents that only admins may read until they are assigned (see `doc2dial move`)": sum(
            bool(record.key) and record.collection == UNASSIGNED for record in records
        ),
        "Documents that still answer though their files are gone (see `ingest --prune` and `remove`)": sum(
            gone(record.origin) for record in records if record.key and record.origin
        ),
        "Files not read yet (run `doc2dial ingest` again)": sum(not record.failure for record in waiting),
        "Documents that `doc2dial reindex` would redo": sum(
            bool(stage or new_model) for _, stage in staleness(storage)
        ),
        "Stored files that no document needs (`--repair` moves them to unclaimed/)": strays,
    }
    yield from (f"{what}: {count:,}." for what, count in counts.items() if count)


def _recover_originals(storage: Storage) -> None:
    """Copy damaged originals again from their source files, where those are unchanged."""
    with storage.database.read() as connection:
        records = documents.everything(connection)
    for record in records:
        if record.key and record.file and record.origin and not storage.originals.sound(record.file):
            with suppress(OSError):
                data = content_of(record.origin)
                if name_of(record.name, data) == record.file:
                    write_whole(storage.originals.path(record.file), data)


def _clear_strays(storage: Storage) -> None:
    """Delete old drafts, and move the originals that no document needs to unclaimed/."""
    with storage.database.write() as connection, writing(storage.folder):
        needed = extractions.files(connection)
        for path in storage.originals.present():
            if path.suffix == DRAFT:
                with suppress(FileNotFoundError):
                    if time.time() - path.stat().st_mtime > _DRAFT_SECONDS:
                        path.unlink()
            elif path.name not in needed:
                storage.originals.unclaimed.mkdir(exist_ok=True)
                path.replace(storage.originals.unclaimed / path.name)
