"""Storing a correction together with the document that it makes, and exporting corrected documents to train on."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from doc2dial.admin.home import Home
from doc2dial.admin.originals import write_whole
from doc2dial.admin.report import Change
from doc2dial.admin.runner import Crew, carry_out
from doc2dial.admin.stages import headings_among
from doc2dial.admin.tasks import Task
from doc2dial.core.corrections import Correction
from doc2dial.core.errors import LibraryError, NotFoundError
from doc2dial.extraction.export import as_json
from doc2dial.store import documents
from doc2dial.store.records import Edition


def correct(
    home: Home, edition: Edition, author: str, added: Sequence[Correction], dropped: Collection[int] = ()
) -> int:
    """The document's key afterwards. No file is read, so this needs no worker."""
    task = Task(edition.document, Change.REDONE, added=tuple(added), dropped=frozenset(dropped), author=author)
    (outcome,) = carry_out(home, [task], Crew(workers=0))
    if outcome.error:
        raise LibraryError(f"{edition.name} could not be corrected: {outcome.error}")
    if outcome.key is None:
        raise NotFoundError(f"{edition.name} has been removed. Add it again to correct it.")
    return outcome.key


def export_corrected(home: Home, folder: Path) -> list[Path]:
    """Each corrected document's original, beside its headings and facts as a label file for `doc2dial train`."""
    with home.database.read() as connection:
        corrections = documents.corrections_of(connection)
        records = [documents.get(connection, document) for document in corrections]
    written = []
    for record in records:
        if record.key and record.file:
            original = home.originals.read(record.file)
            if original is None:
                raise LibraryError(f"The original of {record.name} is damaged. Run `doc2dial check --repair`.")
            labels = as_json(home.load(record.key))
            del labels["sections"]
            made = headings_among([each.correction for each in corrections[record.id]])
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
