"""Which trained models a search uses."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Options:
    """Folders of a user's own models. None is the shipped one."""

    ranker: Path | None = None
    reader: Path | None = None
