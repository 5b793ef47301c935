"""What the library already holds, which an ingest is planned against."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doc2dial.core.viewer import UNASSIGNED
from doc2dial.store import documents, folders
from doc2dial.store.database import Connection
from doc2dial.store.records import DEFAULT_COLLECTION, Record


@dataclass(frozen=True, slots=True)
class Inventory:
    """`folders` has the collection of each ingested folder. A file outside all of them goes to `fallback`."""

    records: Sequence[Record]
    folders: Mapping[Path, str]
    fallback: str


def take_inventory(connection: Connection) -> Inventory:
    return Inventory(
        documents.everything(connection), folders.collections_by_folder(connection), fallback_collection(connection)
    )


def fallback_collection(connection: Connection) -> str:
    """The default collection, unless the library has several and a guess could show a file to the wrong readers."""
    return UNASSIGNED if len(folders.collection_names(connection) - {UNASSIGNED}) > 1 else DEFAULT_COLLECTION
