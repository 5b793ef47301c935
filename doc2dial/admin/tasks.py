"""One document's way from a wish to a stored extraction: `prepare` a job, and `commit` its product.

Nothing is locked in between. A commit finds out whether the document changed meanwhile, and is then prepared again.
"""

from dataclasses import dataclass, replace

from doc2dial.admin.correcting import with_corrected_facts
from doc2dial.admin.embedding import embed
from doc2dial.admin.home import Home
from doc2dial.admin.originals import name_of
from doc2dial.admin.report import Change, Outcome, Stage
from doc2dial.admin.scanning import cause_of, shown_name, signature
from doc2dial.admin.stages import Job, Product, Stamper, facts_among, first_stale, headings_among
from doc2dial.core.corrections import Correction
from doc2dial.core.document import Document
from doc2dial.core.errors import UnreadableFileError
from doc2dial.extraction.readers import check_file
from doc2dial.store import documents, extractions, state
from doc2dial.store.database import Connection
from doc2dial.store.records import Record, Stamps, Standing

AUTOMATIC = "auto"  # as a schema: forget the one given before


@dataclass(frozen=True, slots=True)
class Task:
    """Bring a document up to date: from its origin if `sync`, from an `upload`, or else from what is stored.

    `redo` forces a stage; if the document is `damaged`, it is replaced unseen.
    `signature` is remembered with a failure, so that a watch does not try the same file again.
    A correction (`added`, `dropped`) is stored with its result, and never reads the file again.
    """

    document: int
    change: Change
    sync: bool = False
    signature: str | None = None
    upload: bytes | None = None
    schema: str | None = None
    redo: Stage | None = None
    damaged: bool = False
    added: tuple[Correction, ...] = ()
    dropped: frozenset[int] = frozenset()
    author: str = ""


@dataclass(frozen=True, slots=True)
class Prepared:
    """`old` is the record as it was read, and `new` as it will be. `work` is a product if no job need run."""

    task: Task
    old: Record
    new: Record
    file: str
    data: bytes | None
    stamps: Stamps
    corrections: tuple[Correction, ...]
    work: Job | Product


def schema_choice(record: Record, given: str | None) -> str | None:
    return None if given == AUTOMATIC else given or record.schema_choice


def outcome_of(connection: Connection, record: Record, change: Change, pages: int = 0) -> Outcome:
    key = documents.answering_key(connection, record)
    if change in (Change.ADDED, Change.CHANGED) and key != record.key:
        change = Change.DUPLICATE
    return Outcome(record.name, change, record.origin, key, pages)


def prepare(home: Home, task: Task, stamper: Stamper) -> Prepared | Outcome:
    """An outcome if there is nothing to do."""
    with home.database.read() as connection:
        old = documents.get(connection, task.document)
        if old.standing != Standing.LIVE:
            return Outcome(old.name, Change.REMOVED, old.origin)
        new, data = _source(home, task, replace(old, schema_choice=schema_choice(old, task.schema)))
        file = str(new.file)
        stored = documents.corrections_of(connection, old.id).get(old.id, [])
        corrections = (*(each.correction for each in stored if each.id not in task.dropped), *task.added)
        stamps = stamper.stamps(new.name, new.schema_choice, corrections)
        key = old.key if old.file == file else None
        before = extractions.stamps_of(connection, [key]).get(key) if key else None
        if before and (task.added or task.dropped):
            stamps = stamps._replace(reading=before.reading)
        stale = first_stale(before, stamps) if before else Stage.STRUCTURE
        first = next((stage for stage in Stage if stage in (stale, task.redo)), None)
        if first is None and new.schema_choice == old.schema_choice and not task.added and not task.dropped:
            return outcome_of(connection, old, Change.UNCHANGED)

        work: Job | Product
        material: bytes | Document
        if key and first not in (Stage.READING, Stage.STRUCTURE):
            material = replace(extractions.load(connection, key), facts=extractions.found_facts(connection, key))
        elif task.redo is not Stage.READING and (reading := _reading(connection, task, file, stamps.reading)):
            first, material = Stage.STRUCTURE, reading
        else:
            first, material = Stage.READING, data or _original(home, file)
    if isinstance(material, Document) and first is not Stage.FACTS:
        work = Product(material)
    else:
        recipe = stamper.recipe(new.schema_choice)
        work = Job(old.id, new.name, first or Stage.FACTS, material, recipe, headings_among(corrections))
    return Prepared(task, old, new, file, data, stamps, corrections, work)


def commit(home: Home, prepared: Prepared, product: Product) -> Outcome | None:
    """Store the document in one transaction. None if it, or the embedding model, changed since it was prepared."""
    task, old, new, file = prepared.task, prepared.old, prepared.new, prepared.file
    document = with_corrected_facts(product.document, facts_among(prepared.corrections))
    kept = old.key if old.file == file and task.redo is not Stage.VECTORS and not task.damaged else None
    kept = kept if kept and home.load(kept) == document else None
    before = home.state()
    embedder = home.embeddings.embedder(before)
    vectors = None if kept else embed(document, embedder)
    if prepared.data:
        home.originals.keep(file, prepared.data)
    with home.database.write() as connection:
        now, record = state.get(connection), documents.get(connection, old.id)
        if record.revision != old.revision or now.space != before.space or now.embedding_id not in (None, embedder.id):
            if not extractions.needs(connection, file):
                home.originals.drop(file)
            return None
        if prepared.data:  # again, since files are dropped under this lock
            home.originals.keep(file, prepared.data)
        if product.reading:
            extractions.keep_reading(connection, file, prepared.stamps.reading, product.reading)
        documents.drop_corrections(connection, task.dropped)
        documents.add_corrections(connection, old.id, task.added, task.author)
        key = kept or extractions.add(connection, old.id, file, document, product.document.facts, prepared.stamps)
        if vectors:
            extractions.keep_vectors(connection, key, now.space, vectors)
            if now.embedding_id is None:
                state.update(connection, embedding_model=embedder.name, embedding_id=embedder.id)
            state.note_change(connection, publish=False)
        else:
            extractions.restamp(connection, key, product.document.facts, prepared.stamps)
        documents.change(connection, old, replace(new, key=key))
        if prepared.data:
            documents.note_failure(connection, old.id, None)
        return outcome_of(connection, replace(new, key=key), task.change, max(len(document.pages), 1))


def _source(home: Home, task: Task, record: Record) -> tuple[Record, bytes | None]:
    """The record as the new content makes it, and that content."""
    if task.upload is not None:
        check_file(record.name, len(task.upload), home.settings.limits)
        return replace(record, file=name_of(record.name, task.upload)), task.upload
    if not task.sync or record.origin is None:
        return record, None
    name = shown_name(record.origin)
    try:
        status = record.origin.stat()
        check_file(name, status.st_size, home.settings.limits)
        seen, data = signature(status), record.origin.read_bytes()
    except OSError as error:
        raise UnreadableFileError(cause_of(error)) from error
    return replace(record, name=name, file=name_of(name, data), signature=seen), data


def _reading(connection: Connection, task: Task, file: str, stamp: str) -> bytes | None:
    stored = extractions.reading(connection, file)
    return stored[1] if stored and (stored[0] == stamp or task.added or task.dropped) else None


def _original(home: Home, file: str) -> bytes:
    if data := home.originals.read(file):
        return data
    raise UnreadableFileError("Its stored original is missing or damaged. Run `doc2dial check --repair`.")
