"""Who is looking at the library."""

from dataclasses import dataclass

UNASSIGNED = "(unassigned)"  # the collection of documents whose readers cannot be told; only admins see it


@dataclass(frozen=True, slots=True)
class Viewer:
    """An admin sees and changes everything; a reader sees only the collections granted."""

    name: str
    admin: bool = False
    collections: frozenset[str] = frozenset()

    @property
    def owners(self) -> tuple[str, ...]:
        """Whose conversations this viewer may open. Those with no account behind them belong to the admins."""
        return (self.name, OWNER.name) if self.admin else (self.name,)

    def sees(self, collection: str) -> bool:
        return self.admin or (collection in self.collections and collection != UNASSIGNED)


OWNER = Viewer("", admin=True)  # whoever can open the library's folder
