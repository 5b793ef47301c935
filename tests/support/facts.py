"""Facts from a few lines of Markdown."""

from doc2dial.core.document_json import document_json
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe


def facts_in(markdown, schema=None, folders=(), model=None):
    recipe = Recipe(schema, tuple(folders), facts_model=model)
    return document_json(extract("sample.md", markdown.encode(), recipe))["facts"]


def stated(facts, relation, *fields):
    """The fields (by default the value) of each fact of a relation."""
    rows = [tuple(fact[field] for field in fields or ["value"]) for fact in facts if fact["relation"] == relation]
    return rows if len(fields) > 1 else [row[0] for row in rows]
