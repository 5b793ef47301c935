"""What an ingest is asked to do besides reading files."""

from dataclasses import dataclass, replace
from pathlib import Path

from doc2dial.core.errors import InputError
from doc2dial.core.settings import Settings
from doc2dial.extraction.recipe import Recipe
from doc2dial.store.records import Record

AUTOMATIC = "auto"  # as a schema: forget the one given before
_COLLECTION_CHARACTERS = 100


@dataclass(frozen=True, slots=True)
class IngestOptions:
    """`collection` and `schema`, if given, apply to every file.

    `watching` marks a watch's later rounds. They skip files that failed and have not changed since, and never bring
    back a document that a person removed.
    """

    collection: str | None = None
    schema: str | None = None
    prune: bool = False
    revive: bool = False
    watching: bool = False


def validated(options: IngestOptions, settings: Settings) -> IngestOptions:
    """The options in the form that is stored. A wrong one is refused before any file is touched."""
    return replace(
        options, collection=validated_collection(options.collection), schema=_schema(settings, options.schema)
    )


def schema_choice(record: Record, given: str | None) -> str | None:
    """The schema to remember for a document, after an ingest that was `given` this one."""
    return None if given == AUTOMATIC else given or record.schema_choice


def validated_collection(name: str | None) -> str | None:
    if name is not None and not (0 < len(name.strip()) <= _COLLECTION_CHARACTERS and name.isprintable()):
        raise InputError(f"A collection's name needs 1 to {_COLLECTION_CHARACTERS} printable characters.")
    return name and name.strip()


def _schema(settings: Settings, given: str | None) -> str | None:
    from doc2dial.ingest.stamps import Stamper  # loads the models' code

    given = str(Path(given).resolve()) if given and given.endswith(".toml") else given
    Stamper(Recipe.of(settings)).stamps("", None if given == AUTOMATIC else given)
    return given
