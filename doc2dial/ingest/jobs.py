"""The work that a worker does for one document. It touches no database, so it can run on another machine."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from doc2dial.core.blocks import Reading
from doc2dial.core.corrections import Correction, Corrections
from doc2dial.core.document import Document, Fact
from doc2dial.core.errors import UnreadableFileError
from doc2dial.core.report import Stage
from doc2dial.extraction.facts import add_facts
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.readers import read
from doc2dial.extraction.recipe import Recipe
from doc2dial.ingest.corrections import with_corrected_facts, with_corrected_headings
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.passages import Embedding
from doc2dial.store.codec import pack, unpack
from doc2dial.store.embeddings import Placeholder, embed


@dataclass(frozen=True, slots=True)
class Job:
    """The stages from `first` on, for one document. `id` tells the caller which.

    `material` is what `first` starts from: the file's bytes, its packed reading, or the document as extracted before.
    `known_vectors` are those of the document's last version, by their passages' text.
    """

    id: int
    name: str
    first: Stage
    material: bytes | Document
    recipe: Recipe
    corrections: Corrections
    encoder: Embedder | Placeholder
    known_vectors: Mapping[str, Embedding]


@dataclass(frozen=True, slots=True)
class Result:
    """`found_facts` are the facts before correction. `reading` is the packed reading, if the file was read.

    `corrections` are the job's, as they apply to the document, with None for each that has lapsed.
    """

    document: Document
    found_facts: tuple[Fact, ...]
    reading: bytes | None
    vectors: tuple[bytes, bytes]
    corrections: list[Correction | None]


def extract_and_embed(job: Job) -> Result:
    extracted, reading = _extracted(job)
    corrections = job.corrections.followed(extracted.sections)
    document = with_corrected_facts(extracted, corrections)
    vectors = embed(document, job.encoder, job.known_vectors)
    return Result(document, extracted.facts, reading, vectors, corrections)


def _extracted(job: Job) -> tuple[Document, bytes | None]:
    """The document after its stale stages, and its packed reading if that is new."""
    recipe, material = job.recipe, job.material
    correct = partial(with_corrected_headings, job.corrections)
    if isinstance(material, Document):
        if job.first is not Stage.FACTS:
            return material, None
        bare = replace(material, facts=(), schema=None)
        return add_facts(bare, recipe.schema, recipe.schema_folders, recipe.facts_model), None
    if job.first is Stage.STRUCTURE:
        return extract(job.name, replace(unpack(material, Reading), source=job.name), recipe, correct), None
    reading = read(job.name, material, recipe.limits)
    document = extract(job.name, reading, recipe, correct)
    if not document.sections:
        raise UnreadableFileError("The file holds no text but page headers and numbers.")
    return document, pack(reading)
