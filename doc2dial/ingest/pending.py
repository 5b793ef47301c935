"""The corrections that a task applies: those stored for its document, with the ones that it adds or undoes."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.corrections import Correction, Corrections, HeadingCorrection, StoredCorrection, clash
from doc2dial.core.errors import ConflictError
from doc2dial.core.report import Stage
from doc2dial.ingest.tasks import Task
from doc2dial.store import corrections
from doc2dial.store.database import Connection
from doc2dial.store.records import Record


def corrections_for(connection: Connection, record: Record, task: Task) -> tuple[Corrections, Stage | None]:
    """The corrections to apply, and the first stage that the task's own changes to them make stale."""
    stored = corrections.of_document(connection, record.id)
    if not (task.added or task.dropped) or record.key is None:
        return stored, None
    current = corrections.sections_of(connection, record.key)
    followed = corrections.with_sections(connection, task.added).followed(current)
    added = []
    for each, correction in zip(task.added, followed, strict=True):
        if correction is None:
            raise ConflictError(f"This clause of {record.name} has changed since you opened it. Look at it again.")
        if each.key != record.key:
            # Keys and ids come from one counter, so a higher id means a correction that this person has not seen.
            unseen = replace(stored, stored=tuple(other for other in stored.stored if other.id > each.key))
            if any(other and clash(correction, other) for other in unseen.followed(current)):
                raise ConflictError(f"This was corrected in {record.name} after you opened it. Look at it again.")
        added.append(replace(each, key=record.key, correction=correction))
    kept = [each for each in stored.stored if each.id not in task.dropped]
    changed = [*added, *(each for each in stored.stored if each.id in task.dropped)]
    of_headings = any(isinstance(each.correction, HeadingCorrection) for each in changed)
    applied = Corrections((*kept, *added), stored.sections | {record.key: current})
    return applied, Stage.STRUCTURE if of_headings else Stage.VECTORS


def moved_to(key: int, applied: Corrections, followed: Sequence[Correction | None]) -> list[StoredCorrection]:
    """The corrections to store with a new extraction. Those that hold now point at it; lapsed ones stay as they are."""
    pairs = zip(applied.stored, followed, strict=True)
    after = [(each, replace(each, key=key, correction=now) if now else each) for each, now in pairs]
    return [now for was, now in after if now != was or was.id == corrections.NEW]
