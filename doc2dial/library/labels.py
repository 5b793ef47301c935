"""Exporting corrected documents with their labels, to train on."""

import json
from pathlib import Path

from doc2dial.core.document_json import document_json
from doc2dial.core.errors import LibraryError
from doc2dial.ingest.corrections import headings_among
from doc2dial.store import corrections, documents
from doc2dial.store.originals import write_whole
from doc2dial.store.storage import Storage


def export_corrected(storage: Storage, folder: Path) -> list[Path]:
    """Each corrected document's original, beside its headings and facts as a label file for `doc2dial train`."""
    with storage.database.read() as connection:
        corrected = corrections.by_document(connection)
        records = [documents.get(connection, document) for document in corrected]
    written = []
    for record in records:
        if record.key and record.file:
            original = storage.originals.read(record.file)
            if original is None:
                raise LibraryError(f"The original of {record.name} is damaged. Run `doc2dial check --repair`.")
            labels = document_json(storage.load(record.key))
            del labels["sections"]
            made = headings_among([each.correction for each in corrected[record.id]])
            printed = {each.title: each.anchor for each in made}  # a model can only find what is on the page
            labels["headings"] = [
                each | {"text": printed.get(each["text"], each["text"])} for each in labels["headings"]
            ]
            labels["facts"] = [fact | {"span": fact["object"]} for fact in labels["facts"]]
            copy = folder / f"{record.id}-{record.name[-60:]}"
            write_whole(copy, original)
            write_whole(copy.with_suffix(".json"), json.dumps(labels, ensure_ascii=False, indent=1).encode())
            written.append(copy)
    return written
