"""The fact schemas that a library uses."""

import logging
from pathlib import Path

from doc2dial.core.errors import InputError
from doc2dial.core.schema import Schema
from doc2dial.store import documents
from doc2dial.store.storage import Storage


def schemas_of(storage: Storage) -> dict[str, Schema]:
    """The shipped schemas, the library's own, and those given by file for some or all of its documents."""
    from doc2dial.extraction.facts import load_schemas, named_schema

    folders = storage.settings.all_schema_folders
    with storage.database.read() as connection:
        choices = filter(None, [storage.settings.fact_schema, *documents.schema_choices(connection)])
    files = [each for each in choices if each.endswith(".toml") and Path(each).is_file()]
    try:
        by_file = [named_schema(each, folders) for each in files]
        return load_schemas(folders) | {schema.name: schema for schema in by_file}
    except InputError as error:  # a slip in a schema stops extraction, but must not stop questions
        logging.getLogger("doc2dial").warning("%s Until it is mended, questions use the shipped schemas.", error)
        return load_schemas(())
