"""The offline flow for one file: bytes, blocks, tree and sections, facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from doc2dial.core.blocks import Reading
from doc2dial.core.corrections import HeadingCorrection
from doc2dial.core.document import Document
from doc2dial.core.limits import Limits
from doc2dial.extraction.facts import add_facts
from doc2dial.extraction.readers import read
from doc2dial.extraction.structure import build_document

if TYPE_CHECKING:
    from doc2dial.core.settings import Settings


@dataclass(frozen=True, slots=True)
class Recipe:
    """The settings that extraction depends on. `None` means the shipped model, or a schema chosen by the document."""

    schema: str | None = None
    schema_folders: tuple[Path, ...] = ()
    structure_model: Path | None = None
    facts_model: Path | None = None
    limits: Limits = field(default_factory=Limits)

    @classmethod
    def of(cls, settings: "Settings") -> "Recipe":
        models = settings.structure_model, settings.facts_model
        return cls(settings.fact_schema, settings.all_schema_folders, *models, settings.limits)


def extract(name: str, data: bytes, recipe: Recipe, corrections: Sequence[HeadingCorrection] = ()) -> Document:
    return understand(read(name, data, recipe.limits), recipe, corrections)


def understand(reading: Reading, recipe: Recipe, corrections: Sequence[HeadingCorrection] = ()) -> Document:
    document = build_document(reading, recipe.structure_model, corrections)
    return add_facts(document, recipe.schema, recipe.schema_folders, recipe.facts_model)
