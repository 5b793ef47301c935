"""An admin's changes to what a document is called."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from doc2dial.core.document import Identity
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.filters import validated_date
from doc2dial.core.records import Edition
from doc2dial.core.text import letters
from doc2dial.library.access import Access
from doc2dial.store import documents, names, state
from doc2dial.store.names import Renaming

_LONGEST_NAME = 200
_MOST_ALIASES = 50


def rename(
    access: Access,
    reference: int | str | Path,
    name: str | None,
    aliases: Iterable[str] | None,
    publisher: str | None,
    issued: str | None,
) -> Edition:
    """Only what differs from the identity as it is shown is kept, so the rest follows later versions."""
    edition = _answering(access, reference)
    shown = edition.identity
    given = {
        "name": name and _name(name),
        "publisher": publisher and _name(publisher),
        "date": issued and validated_date(issued),
    }
    changes = {field: value for field, value in given.items() if value is not None and value != getattr(shown, field)}
    wanted = None if aliases is None else _aliases(aliases)
    with access.storage.database.write() as connection:
        if documents.get(connection, edition.document).key is None:
            raise NotFoundError(f"{edition.name} has been removed.")
        renaming = replace(names.renaming_of(connection, edition.document), **changes)  # type: ignore[arg-type]
        names.keep(connection, edition.document, renaming if wanted is None else _with_aliases(renaming, shown, wanted))
        state.note_change(connection, publish=True)
    return access.edition(edition.key)


def reset(access: Access, reference: int | str | Path) -> Edition:
    edition = _answering(access, reference)
    with access.storage.database.write() as connection:
        names.keep(connection, edition.document, Renaming())
        state.note_change(connection, publish=True)
    return access.edition(edition.key)


def _answering(access: Access, reference: int | str | Path) -> Edition:
    """An old version's key, or a copy's, stands for the document that answers."""
    access.as_admin()
    edition = access.find(reference)
    if keys := access.answering([edition.key]):
        return access.edition(keys.pop())
    raise NotFoundError(f"{edition.name} has been removed. Bring it back before you rename it.")


def _with_aliases(renaming: Renaming, shown: Identity, wanted: list[str]) -> Renaming:
    added = [alias for alias in wanted if alias in renaming.added_aliases or alias not in shown.aliases]
    removed = [alias for alias in dict.fromkeys((*renaming.removed_aliases, *shown.aliases)) if alias not in wanted]
    return replace(renaming, added_aliases=tuple(added), removed_aliases=tuple(removed))


def _aliases(aliases: Iterable[str]) -> list[str]:
    given = [aliases] if isinstance(aliases, str) else aliases
    distinct = list(dict.fromkeys(_name(alias) for alias in given if alias.strip()))
    if len(distinct) > _MOST_ALIASES:
        raise InputError(f"A document may have {_MOST_ALIASES} aliases, and these are {len(distinct)}.")
    return distinct


def _name(text: str) -> str:
    name = " ".join(text.split())
    if len(name) > _LONGEST_NAME:
        raise InputError(f"A name may have {_LONGEST_NAME} characters, and this has {len(name)}. Shorten it.")
    if not letters(name) or any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError("A name must have a letter or a digit, and no control characters.")
    return name
