"""Ingesting again whenever the files change."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from watchfiles import watch

from doc2dial.core.errors import InputError
from doc2dial.core.paths import located
from doc2dial.core.report import OnProgress, Report
from doc2dial.ingest.flow import ingest
from doc2dial.ingest.options import IngestOptions
from doc2dial.ingest.workers import Workers
from doc2dial.store.storage import Storage

_POLL_MILLISECONDS = 500
_QUIET_MILLISECONDS = 400  # a file that is being copied is not read until it has been still for this long
_LONGEST_BURST_MILLISECONDS = 30_000
_RESCAN_SECONDS = 60  # network drives send no events


def keep_in_step(
    storage: Storage,
    paths: Sequence[Path | str],
    options: IngestOptions,
    workers: Workers,
    progress: OnProgress,
    stop: Event | None,
) -> Iterator[Report]:
    """Ingest now and after each change, until `stop` is set."""
    for _ in _moments_to_ingest(paths, storage.folder, stop):
        yield ingest(storage, paths, options, workers, progress)
        options = replace(options, watching=True)


def _moments_to_ingest(paths: Sequence[Path | str], library: Path, stop: Event | None) -> Iterator[None]:
    """Yield as soon as the watch is set, so that no change is missed; then after each change, and once a minute."""
    places, library = [located(path) for path in paths], library.resolve()
    if missing := [place for place in places if not place.exists()]:
        raise InputError(f"{missing[0]} does not exist, so it cannot be watched. Check the path.")
    inside = [place for place in places if library in place.parents]

    def matters(_: object, changed: str) -> bool:
        path = Path(changed)
        return not path.is_relative_to(library) or any(map(path.is_relative_to, inside))

    due = 0.0
    for changes in watch(
        *places,
        watch_filter=matters,
        step=_QUIET_MILLISECONDS,
        debounce=_LONGEST_BURST_MILLISECONDS,
        rust_timeout=_POLL_MILLISECONDS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    ):
        if changes or time.monotonic() >= due:
            yield
            due = time.monotonic() + _RESCAN_SECONDS
