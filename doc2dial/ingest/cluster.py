"""The same jobs on a Ray cluster. Files, schemas and models travel with them, so no disk is shared."""

import hashlib
import io
import json
import os
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from doc2dial import __version__
from doc2dial.core.errors import Doc2DialError, LibraryError, LimitError, UnreadableFileError
from doc2dial.core.models import generated
from doc2dial.extraction.workers import attempt
from doc2dial.ingest.jobs import Job, Result
from doc2dial.retrieval.models.embedding import Embedder

_RETRIES = 3
_POLL_SECONDS = 1


def run_on_cluster(
    work: Callable[[Job], Result], jobs: Iterable[Job], address: str, seconds: float
) -> Iterator[tuple[Job, Result | Doc2DialError]]:
    """Each job with its result, as they finish. A job whose worker or machine is lost is run again on another."""
    if address == "local":  # Ray would start a cluster that listens beyond this machine
        raise LibraryError("Give the address of a running Ray cluster. Without one, all this machine's cores are used.")
    waiting = iter(jobs)
    if (first := next(waiting, None)) is None:
        return
    waiting = chain([first], waiting)
    ray = _ray()
    ours = not ray.is_initialized()
    try:
        if ours:
            ray.init(address, log_to_driver=False, logging_level="error")
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise LibraryError(f"The Ray cluster at {address} cannot be joined: {error} Check the address.") from error
    remote = ray.remote(num_cpus=1, max_retries=_RETRIES)(_work_remotely)
    archives: dict[tuple[Path, ...], Any] = {}
    running: dict[Any, tuple[Job, float]] = {}
    try:
        while True:
            # No more than there are cores, so that a job's time limit is not spent in a queue.
            for job in islice(waiting, max(0, max(int(ray.cluster_resources().get("CPU", 0)), 1) - len(running))):
                if (places := _places(job)) not in archives:
                    archives[places] = ray.put(_packed(places))
                running[remote.remote(work, job, archives[places], __version__)] = job, time.monotonic() + seconds
            if not running:
                return
            finished, _ = ray.wait(list(running), timeout=_POLL_SECONDS)
            for reference in finished:
                yield running.pop(reference)[0], _result(ray, reference)
            for reference in [each for each, (_, due) in running.items() if time.monotonic() > due and not finished]:
                ray.cancel(reference, force=True)
                yield running.pop(reference)[0], LimitError(f"It took over the limit of {seconds:g} seconds. Split it.")
    finally:
        if ours:
            ray.shutdown()


def _ray() -> Any:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError as error:
        raise LibraryError("Ray is an extra. Run: pip install 'doc2dial[ray]'") from error
    return ray


def _result(ray: Any, reference: Any) -> Result | Doc2DialError:
    try:
        result: Result | Doc2DialError = ray.get(reference)
    except ray.exceptions.RayTaskError as error:
        raise LibraryError(
            f"A machine of the cluster cannot run doc2dial {__version__} ({error.cause}). Install that release on each."
        ) from error
    except ray.exceptions.RayError as error:
        return UnreadableFileError(f"Its worker was lost {_RETRIES + 1} times ({type(error).__name__}). Try it again.")
    return result


def _places(job: Job) -> tuple[Path, ...]:
    """The files and folders of the user's own schemas and models."""
    recipe = job.recipe
    schema = Path(recipe.schema) if recipe.schema and recipe.schema.endswith(".toml") else None
    embedding = Path(job.encoder.name) if isinstance(job.encoder, Embedder) and job.encoder.name else None
    places = (schema, recipe.structure_model, recipe.facts_model, *recipe.schema_folders)
    return tuple(filter(None, (*places, embedding if embedding and embedding.is_dir() else None)))


def _packed(places: Sequence[Path]) -> bytes:
    """A zip archive with each place in a numbered folder, and the list of places as its comment."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        archive.comment = json.dumps([str(place) for place in places]).encode()
        for number, place in enumerate(places):
            for path in (place, *sorted(place.rglob("*"))):
                archive.write(path, Path(str(number), path.relative_to(place.parent)))
    return packed.getvalue()


def _unpacked(job: Job, packed: bytes) -> Job:
    """The job, with this machine's copies of its schemas and models."""
    archive = zipfile.ZipFile(io.BytesIO(packed))
    if not (places := [Path(place) for place in json.loads(archive.comment)]):
        return job
    folder = generated(f"cluster-{hashlib.sha256(packed).hexdigest()[:16]}", archive.extractall)
    here = {place: folder / str(number) / place.name for number, place in enumerate(places)}
    recipe = replace(
        job.recipe,
        schema=job.recipe.schema and str(here.get(Path(job.recipe.schema), job.recipe.schema)),
        schema_folders=tuple(here[place] for place in job.recipe.schema_folders),
        structure_model=job.recipe.structure_model and here[job.recipe.structure_model],
        facts_model=job.recipe.facts_model and here[job.recipe.facts_model],
    )
    embedding = here.get(Path(job.encoder.name)) if job.encoder.name else None
    return replace(job, recipe=recipe, encoder=Embedder(str(embedding)) if embedding else job.encoder)


def _work_remotely(work: Callable[[Job], Result], job: Job, archive: bytes, version: str) -> Result | Doc2DialError:
    if version != __version__:
        raise RuntimeError(f"it has {__version__}")
    return attempt(work, _unpacked(job, archive))
