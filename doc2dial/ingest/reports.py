"""The parts of an ingest's report that need no extraction."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from doc2dial.core.paths import shown, shown_name
from doc2dial.core.report import Change, Outcome, Report
from doc2dial.core.viewer import UNASSIGNED
from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.options import IngestOptions
from doc2dial.ingest.plan import NEW, Plan
from doc2dial.ingest.scan import Scan
from doc2dial.store.records import DEFAULT_COLLECTION


def report_of(found: Scan, plan: Plan, options: IngestOptions, outcomes: list[Outcome]) -> Report:
    """The `outcomes` of extraction, among those of the paths that were refused and the files that needed no work."""
    refused = [Outcome(shown_name(path), Change.FAILED, path, error=cause) for path, cause in found.unreachable.items()]
    notes = [f"{shown(path)} holds no documents, so nothing under it was changed or pruned." for path in found.empty]
    notes += [
        f"{shown(folder)} is empty, as if its drive were not mounted, so its documents are not pruned: {count:,}. "
        "If they are gone for good, delete the folder."
        for folder, count in sorted(plan.spared.items())
    ]
    notes += [
        f"{shown(folder)} is gone, and its documents still answer: {count:,}. Take them out with `doc2dial remove`."
        for folder, count in sorted(plan.left_behind.items())
    ]
    notes += _collection_notes(plan) if options.collection is None else []
    return Report([*refused, *outcomes, *plan.settled], notes, found.passed_over)


def expected_outcomes(plan: Plan, fingerprints: Mapping[Path, Fingerprint]) -> list[Outcome]:
    """What a dry run reports for the files that it would extract."""
    outcomes = []
    for record, change in plan.extract:
        path = Path(str(record.origin))
        error = fingerprints[path].error
        expected = Change.FAILED if error else change
        outcomes.append(
            Outcome(shown_name(path), expected, path, record.key, error=error, collection=record.collection)
        )
    return outcomes


def _collection_notes(plan: Plan) -> list[str]:
    """Where the new and moved files went, unless all are in the default collection."""
    joined = Counter(record.collection for record, _ in plan.extract if record.id == NEW)
    joined.update(new.collection for old, new in plan.edits.values() if old.collection != new.collection)
    unassigned = joined.pop(UNASSIGNED, 0)
    shown_counts = sorted(joined.items()) if unassigned or joined.keys() != {DEFAULT_COLLECTION} else []
    notes = [f"New files for the collection {name}: {count:,}." for name, count in shown_counts]
    if unassigned:
        notes.append(
            f"Files whose collection cannot be told, which only admins may read: {unassigned:,}. "
            "Assign them with `doc2dial move PATH --collection NAME`."
        )
    return notes
