"""Telling what each file holds, without reading the files that have not changed."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from doc2dial.core.errors import Doc2DialError
from doc2dial.core.limits import Limits
from doc2dial.core.report import OnProgress, Progress
from doc2dial.extraction.readers import check_file
from doc2dial.extraction.readers.linked import is_web_page
from doc2dial.ingest.scan import Scan, cause_of, signature, signed_content
from doc2dial.store.originals import name_of
from doc2dial.store.records import Record


class Fingerprint(NamedTuple):
    """`file` names a file's content and `signature` is its size and times. `error` says why it cannot be read."""

    file: str | None
    signature: str | None
    error: str | None = None


def fingerprints_of(
    found: Scan, records: Iterable[Record], limits: Limits, progress: OnProgress
) -> dict[Path, Fingerprint]:
    known = {record.origin: record for record in records}
    fingerprints = {}
    for done, path in enumerate(found.files):
        progress(Progress("Comparing", done, len(found.files)))
        fingerprints[path] = fingerprint_of(path, known.get(path), limits)
    return fingerprints


def fingerprint_of(path: Path, record: Record | None, limits: Limits) -> Fingerprint:
    """Hash a file, unless its size and times are those of its record."""
    seen = None
    try:
        status = path.stat()
        seen = signature(path, status)
        if record and seen and record.signature == seen:
            return Fingerprint(record.file_at_origin, seen)
        check_file(path.name, status.st_size, limits)
        seen, content = signed_content(path, status) if is_web_page(path) else (seen, path)
        return Fingerprint(name_of(path.name, content), seen)
    except OSError as error:
        return Fingerprint(None, seen, cause_of(error))
    except Doc2DialError as error:
        return Fingerprint(None, seen, str(error))
