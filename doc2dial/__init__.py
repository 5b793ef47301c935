"""Ask a library of long documents, and see the clause that answers."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from doc2dial.library import Library

__all__ = ["Library"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Import `Library` on first use, so that importing the package costs nothing."""
    if name == "Library":
        from doc2dial.library import Library

        return Library
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
