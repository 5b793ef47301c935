"""Stamps record what each stage of an extraction depended on, so that only stale stages are done again."""

import hashlib
from dataclasses import replace
from functools import cache

from doc2dial.core.report import Stage
from doc2dial.extraction.facts import facts_version
from doc2dial.extraction.identity.identify import IDENTITY_VERSION
from doc2dial.extraction.readers import READER_VERSION
from doc2dial.extraction.recipe import Recipe
from doc2dial.extraction.structure import structure_version
from doc2dial.store.records import Stamps


def first_stale(old: Stamps, new: Stamps) -> Stage | None:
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

    def stamps(self, name: str, schema_choice: str | None) -> Stamps:
        return Stamps(
            READER_VERSION,
            _digest(self._structure, IDENTITY_VERSION, name),
            self._facts(schema_choice or self._recipe.schema),
        )


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]
