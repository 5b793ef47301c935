"""The offline flow for one file: bytes, blocks, tree and sections, facts."""

from collections.abc import Sequence

from doc2dial.core.blocks import Reading
from doc2dial.core.corrections import HeadingCorrection
from doc2dial.core.document import Document
from doc2dial.extraction.facts import add_facts
from doc2dial.extraction.readers import read
from doc2dial.extraction.recipe import Recipe
from doc2dial.extraction.structure import build_document


def extract(name: str, data: bytes, recipe: Recipe, corrections: Sequence[HeadingCorrection] = ()) -> Document:
    return understand(read(name, data, recipe.limits), recipe, corrections)


def understand(reading: Reading, recipe: Recipe, corrections: Sequence[HeadingCorrection] = ()) -> Document:
    document = build_document(reading, recipe.structure_model, corrections)
    return add_facts(document, recipe.schema, recipe.schema_folders, recipe.facts_model)
