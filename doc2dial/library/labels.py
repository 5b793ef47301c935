"""Exporting corrected documents with their labels, to train on."""

from pathlib import Path

from doc2dial.core.document_json import document_json
from doc2dial.core.errors import LibraryError
from doc2dial.core.matching.parts import printed_heading
from doc2dial.core.terminal import json_text
from doc2dial.store import corrections, documents
from doc2dial.store.originals import write_whole
from doc2dial.store.storage import Storage


def export_corrected(storage: Storage, folder: Path) -> list[Path]:
    """Write each corrected document's original and a label file of its headings and facts, for `doc2dial train`."""
    with storage.database.read() as connection:
        records = [documents.get(connection, document) for document in corrections.corrected_documents(connection)]
    written = []
    for record in records:
        if record.key and record.file:
            original = storage.originals.read(record.file)
            if original is None:
                raise LibraryError(f"The original of {record.name} is damaged. Run `doc2dial check --repair`.")
            document = storage.load(record.key)
            labels = document_json(document)
            del labels["sections"]
            printed = [printed_heading(each) for each in document.sections if each.path]  # all that a model can find
            labels["headings"] = [each | {"text": text} for each, text in zip(labels["headings"], printed, strict=True)]
            labels["facts"] = [fact | {"span": fact["object"]} for fact in labels["facts"]]
            copy = folder / f"{record.id}-{record.name[-60:]}"
            write_whole(copy, original)
            write_whole(copy.with_suffix(".json"), json_text(labels, indent=1).encode())
            written.append(copy)
    return written
