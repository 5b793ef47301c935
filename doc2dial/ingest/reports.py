"""The parts of an ingest's report that need no extraction."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from doc2dial.core.paths import shown_name
from doc2dial.core.report import Change, Outcome, Report
from doc2dial.ingest.fingerprints import Fingerprint
from doc2dial.ingest.options import Options
from doc2dial.ingest.plan import NEW, Plan
from doc2dial.ingest.scan import Scan
from doc2dial.store.records import DEFAULT_COLLECTION, Record


def report_of(found: Scan, plan: Plan, records: Iterable[Record], options: Options, outcomes: list[Outcome]) -> Report:
    """The `outcomes` of extraction, among those of the paths that were refused and the files that needed no work."""
    refused = [Outcome(shown_name(path), Change.FAILED, path, error=cause) for path, cause in found.unreachable.items()]
    notes = [f"{path} holds no documents, so nothing under it was changed or pruned." for path in found.empty]
    if found.ignored:
        notes.append(f"Files of other kinds were passed over: {found.ignored:,}.")
    if options.collection is None and any(record.collection != DEFAULT_COLLECTION for record in records):
        joined = Counter(record.collection for record, _ in plan.extract if record.id == NEW)
        notes += [f"New files for the collection {name}: {count:,}." for name, count in sorted(joined.items())]
    return Report([*refused, *outcomes, *plan.settled], notes)


def expected_outcomes(plan: Plan, fingerprints: Mapping[Path, Fingerprint]) -> list[Outcome]:
    """What a dry run reports for the files that it would extract."""
    outcomes = []
    for record, change in plan.extract:
        path = Path(str(record.origin))
        error = fingerprints[path].error
        outcomes.append(Outcome(shown_name(path), Change.FAILED if error else change, path, record.key, error=error))
    return outcomes
