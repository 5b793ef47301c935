"""The work that a process or another machine does for one document: only the stages that are stale."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from doc2dial.admin.report import Stage
from doc2dial.core.blocks import Reading
from doc2dial.core.corrections import Correction, FactCorrection, HeadingCorrection
from doc2dial.core.document import Document
from doc2dial.core.errors import UnreadableFileError
from doc2dial.extraction.facts import add_facts, facts_version
from doc2dial.extraction.pipeline import understand
from doc2dial.extraction.readers import READER_VERSION, read
from doc2dial.extraction.recipe import Recipe
from doc2dial.extraction.structure import structure_version
from doc2dial.store.codec import pack, unpack
from doc2dial.store.records import Stamps


@dataclass(frozen=True, slots=True)
class Job:
    """`material` is what the `first` stage starts from: the file's bytes, its packed reading, or its sections."""

    ticket: int
    name: str
    first: Stage
    material: bytes | Document
    recipe: Recipe
    corrections: tuple[HeadingCorrection, ...]


@dataclass(frozen=True, slots=True)
class Product:
    """The document before its facts are corrected, and its packed reading if the file was read."""

    document: Document
    reading: bytes | None = None


def work(job: Job) -> Product:
    recipe, material = job.recipe, job.material
    if isinstance(material, Document):
        bare = replace(material, facts=(), schema=None)
        return Product(add_facts(bare, recipe.schema, recipe.schema_folders, recipe.facts_model))
    if job.first is Stage.READING:
        reading = read(job.name, material, recipe.limits)
        document = understand(reading, recipe, job.corrections)
        if not document.sections:
            raise UnreadableFileError("The file holds no text but page headers and numbers.")
        return Product(document, pack(reading))
    return Product(understand(replace(unpack(material, Reading), source=job.name), recipe, job.corrections))


def headings_among(corrections: Sequence[Correction]) -> tuple[HeadingCorrection, ...]:
    return tuple(each for each in corrections if isinstance(each, HeadingCorrection))


def facts_among(corrections: Sequence[Correction]) -> tuple[FactCorrection, ...]:
    return tuple(each for each in corrections if isinstance(each, FactCorrection))


def first_stale(old: Stamps, new: Stamps) -> Stage | None:
    """Corrected facts need only what follows extraction, which begins with the vectors."""
    return next((stage for stage, was, now in zip(Stage, old, new, strict=False) if was != now), None)


class Stamper:
    """What each stage depends on now. Models and schemas are looked at once, so make one for each run."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._structure = structure_version(recipe.structure_model)
        self._facts = cache(lambda schema: facts_version(schema, recipe.schema_folders, recipe.facts_model))
        self._facts(recipe.schema)  # a broken schema is one error, not one for each document

    def recipe(self, schema_choice: str | None) -> Recipe:
        return replace(self._recipe, schema=schema_choice or self._recipe.schema)

    def stamps(self, name: str, schema_choice: str | None, corrections: Sequence[Correction]) -> Stamps:
        return Stamps(
            READER_VERSION,
            _digest(self._structure, name, headings_among(corrections)),
            self._facts(schema_choice or self._recipe.schema),
            _digest(facts_among(corrections)),
        )


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]
