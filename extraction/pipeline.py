"""The offline flow for one file: bytes, blocks, tree and sections, identity, facts."""

from collections.abc import Callable

from doc2dial.core.blocks import Reading
from doc2dial.core.document import Document
from doc2dial.extraction.collector import collector_paused
from doc2dial.extraction.facts import add_facts
from doc2dial.extraction.identity.identify import add_identity
from doc2dial.extraction.readers import read
from doc2dial.extraction.recipe import Recipe
from doc2dial.extraction.structure import build_document
from doc2dial.extraction.structure.outline import Outline


@collector_paused()
def extract(
    name: str, content: bytes | Reading, recipe: Recipe, correct: Callable[[Outline], Outline] | None = None
) -> Document:
    """`content` is the file's bytes, or its reading if it has been read already. `correct` may alter the outline."""
    reading = content if isinstance(content, Reading) else read(name, content, recipe.limits)
    document = build_document(reading, recipe.structure_model, correct)
    document = add_identity(document, reading)
    return add_facts(document, recipe.schema, recipe.schema_folders, recipe.facts_model)
