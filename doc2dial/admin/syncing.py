"""Bringing files and uploads into the library."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from doc2dial.admin.home import Home
from doc2dial.admin.originals import name_of
from doc2dial.admin.planning import NEW, Plan, Sighting, Wishes, plan
from doc2dial.admin.report import Change, OnProgress, Outcome, Progress, Report
from doc2dial.admin.runner import Crew, carry_out
from doc2dial.admin.scanning import Scan, cause_of, scan, shown_name, signature
from doc2dial.admin.stages import Stamper
from doc2dial.admin.tasks import AUTOMATIC, Task
from doc2dial.core.errors import Doc2DialError, InputError
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers import SUFFIXES, check_file
from doc2dial.extraction.recipe import Recipe
from doc2dial.store import documents, state
from doc2dial.store.database import Connection
from doc2dial.store.records import DEFAULT_COLLECTION, Record, Standing

_NAME_CHARACTERS, _COLLECTION_CHARACTERS = 255, 100


def sync(
    home: Home, paths: Iterable[Path | str], wishes: Wishes, crew: Crew, progress: OnProgress, dry_run: bool = False
) -> Report:
    wishes = replace(wishes, collection=_collection(wishes.collection), schema=_schema(home, wishes.schema))
    found = scan(paths)
    report = _report_of(found)
    with home.database.read() as connection:
        records = documents.everything(connection)
    sightings = _sight(found, records, home.settings.limits, progress)
    planned = plan(records, found, sightings, wishes)
    if wishes.collection is None and any(record.collection != DEFAULT_COLLECTION for record in records):
        joined = Counter(record.collection for record, _ in planned.extract if record.id == NEW)
        report.notes += [f"New files for the collection {name}: {count:,}." for name, count in sorted(joined.items())]
    if dry_run:
        report.outcomes += [*planned.settled, *(_foreseen(*each, sightings) for each in planned.extract)]
        return report
    home.indexes.catch_up()  # first: under a database file put back by hand, it holds keys that will be given again
    if planned.edits or planned.extract or planned.mended:
        with home.database.write() as connection:  # plan again, now that no other writer can interfere
            planned = plan(documents.everything(connection), found, sightings, wishes)
            tasks = _register(connection, planned, sightings, wishes)
        report.outcomes += carry_out(home, tasks, crew, progress)
        if not tasks:
            home.indexes.catch_up()
    report.outcomes += planned.settled
    return report


def upload(home: Home, name: str, data: bytes, collection: str | None, schema: str | None, crew: Crew) -> Outcome:
    """An upload of the same name in the same collection becomes a new version.

    One that was removed returns only with its own content, or readers would be shown it as an earlier version.
    """
    name = "".join(filter(str.isprintable, " ".join(PureWindowsPath(name).name.split())))
    if not 0 < len(name) <= _NAME_CHARACTERS:
        raise InputError(f"A file's name needs 1 to {_NAME_CHARACTERS} characters. Rename the file.")
    collection, schema = _collection(collection) or DEFAULT_COLLECTION, _schema(home, schema)
    file = name_of(name, data)
    with home.database.write() as connection:
        same = [each for each in documents.named(connection, name) if each.collection == collection and not each.origin]
        live = [each for each in same if each.standing == Standing.LIVE]
        record = next(iter(live or [each for each in same if each.file == file]), None)
        if record is None:
            record = Record(state.take_numbers(connection)[0], name, collection)
            documents.add(connection, [record])
        if record.standing != Standing.LIVE:
            documents.change(connection, record, replace(record, standing=Standing.LIVE))
        documents.note_failure(connection, record.id, None)
    change = Change.REDONE if record.file == file else Change.CHANGED
    task = Task(record.id, change if record.key else Change.ADDED, upload=data, schema=schema)
    return carry_out(home, [task], crew)[0]


def _collection(name: str | None) -> str | None:
    if name is not None and not (0 < len(name.strip()) <= _COLLECTION_CHARACTERS and name.isprintable()):
        raise InputError(f"A collection's name needs 1 to {_COLLECTION_CHARACTERS} printable characters.")
    return name and name.strip()


def _schema(home: Home, given: str | None) -> str | None:
    """The choice as it is remembered for `reindex`. A wrong one is refused before any file is touched."""
    given = str(Path(given).resolve()) if given and given.endswith(".toml") else given
    Stamper(Recipe.of(home.settings)).stamps("", None if given == AUTOMATIC else given, ())
    return given


def _report_of(found: Scan) -> Report:
    failed = dict(found.unreachable)
    for path in [path for path in found.named if path.suffix.lower() not in SUFFIXES]:
        del found.files[path]
        failed[path] = str(_sighting(path, None, Limits()).error)
    report = Report([Outcome(shown_name(path), Change.FAILED, path, error=cause) for path, cause in failed.items()])
    report.notes += [f"{path} holds no documents, so nothing under it was changed or pruned." for path in found.empty]
    if found.ignored:
        report.notes.append(f"Files of other kinds were passed over: {found.ignored:,}.")
    return report


def _sight(found: Scan, records: Iterable[Record], limits: Limits, progress: OnProgress) -> dict[Path, Sighting]:
    known = {record.origin: record for record in records}
    sightings = {}
    for done, path in enumerate(found.files):
        progress(Progress("Comparing", done, len(found.files)))
        sightings[path] = _sighting(path, known.get(path), limits)
    return sightings


def _sighting(path: Path, record: Record | None, limits: Limits) -> Sighting:
    """Only a file whose size or times have changed is read."""
    seen = None
    try:
        status = path.stat()
        seen = signature(status)
        if record and seen and record.signature == seen:
            return Sighting(record.file, seen)
        check_file(path.name, status.st_size, limits)
        return Sighting(name_of(path.name, path), seen)
    except OSError as error:
        return Sighting(None, seen, cause_of(error))
    except Doc2DialError as error:
        return Sighting(None, seen, str(error))


def _foreseen(record: Record, change: Change, sightings: Mapping[Path, Sighting]) -> Outcome:
    path = Path(str(record.origin))
    error = sightings[path].error
    return Outcome(shown_name(path), Change.FAILED if error else change, path, record.key, error=error)


def _register(connection: Connection, planned: Plan, sightings: Mapping[Path, Sighting], wishes: Wishes) -> list[Task]:
    """Write the plan's records. New files get theirs now, so that they can be removed while they are being read."""
    for old, new in planned.edits:
        documents.change(connection, old, new)
    for document in planned.mended:
        documents.note_failure(connection, document, None)
    if any((old.key, old.collection) != (new.key, new.collection) for old, new in planned.edits):
        state.note_change(connection, publish=True)
    numbers = iter(state.take_numbers(connection, sum(record.id == NEW for record, _ in planned.extract)))
    added, tasks = [], []
    for record, change in planned.extract:
        if record.id == NEW:
            record = replace(record, id=next(numbers))
            added.append(record)
        seen = sightings[Path(str(record.origin))].signature
        tasks.append(Task(record.id, change, sync=True, signature=seen, schema=wishes.schema))
    documents.add(connection, added)
    return sorted(tasks, key=lambda task: task.change is Change.DUPLICATE)  # last, to reuse the first copy's reading
