"""What extraction is told. It stands apart so that a process can hand it to workers without importing the models."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from doc2dial.core.limits import Limits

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
