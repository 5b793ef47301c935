"""Documents' identities as found, and what admins have changed in them.

A change belongs to the document and not to one extraction, so it outlives a re-index and a new version.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import msgspec
from sqlalchemy import Connection, exists, func, select

from doc2dial.core.document import Identity
from doc2dial.core.text import fold
from doc2dial.store.codec import as_builtins
from doc2dial.store.tables.base import among
from doc2dial.store.tables.documents import extractions
from doc2dial.store.tables.names import names

_OF_EXTRACTION = names.c.document == extractions.c.document

# For queries over `extractions`: its document's renaming, and all the words by which it can be searched for.
RENAMING = select(names.c.renaming).where(_OF_EXTRACTION).scalar_subquery().label("renaming")
SEARCHABLE = extractions.c.searchable + func.coalesce(
    select(names.c.searchable).where(_OF_EXTRACTION).scalar_subquery(), ""
)


@dataclass(frozen=True, slots=True)
class Renaming:
    """An admin's changes to an identity. A field that is None stays as it was found."""

    name: str | None = None
    publisher: str | None = None
    date: str | None = None
    added_aliases: tuple[str, ...] = ()
    removed_aliases: tuple[str, ...] = ()

    def applied_to(self, found: Identity) -> Identity:
        kept = (alias for alias in found.aliases if alias not in self.removed_aliases)
        return replace(
            found,
            name=self.name or found.name,
            publisher=found.publisher if self.publisher is None else self.publisher,
            date=found.date if self.date is None else self.date,
            aliases=tuple(dict.fromkeys((*self.added_aliases, *kept))),
        )


def identity_of(found: object, renaming: object = None) -> Identity:
    """Make an identity from its stored columns. An extraction by release 0.1.0 has none."""
    identity = msgspec.convert(found or {}, Identity)
    return msgspec.convert(renaming, Renaming).applied_to(identity) if renaming else identity


def found_names(connection: Connection, keys: Collection[int]) -> dict[int, str]:
    """The name that extraction found for each key, ignoring any renaming."""
    query = select(*extractions.c["key", "title", "identity"]).where(among(extractions.c.key, keys))
    return {key: identity_of(found).name or title for key, title, found in connection.execute(query)}


def renaming_of(connection: Connection, document: int) -> Renaming:
    return msgspec.convert(
        connection.scalar(select(names.c.renaming).where(names.c.document == document)) or {}, Renaming
    )


def keep(connection: Connection, document: int, renaming: Renaming) -> None:
    connection.execute(names.delete().where(names.c.document == document))
    if renaming != Renaming():
        searchable = fold(" ".join(["", *renaming.applied_to(Identity()).names]))
        connection.execute(
            names.insert(), {"document": document, "renaming": as_builtins(renaming), "searchable": searchable}
        )


def erase_unused(connection: Connection) -> None:
    """Delete the renamings of purged documents."""
    connection.execute(names.delete().where(~exists().where(_OF_EXTRACTION)))
