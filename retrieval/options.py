"""Which trained models a search uses."""

from dataclasses import dataclass
from pathlib import Path

from doc2dial.retrieval.models import cross_encoder


@dataclass(frozen=True, slots=True)
class Options:
    """Folders of a user's own models. None is the shipped one."""

    ranker: Path | None = None
    reader: Path | None = None

    @property
    def cross_encoder(self) -> Path:
        """The adapters that the ranker was fitted with: those in its folder, or else the shipped ones."""
        own = self.ranker and self.ranker / cross_encoder.SHIPPED.name
        return own if own and own.is_dir() else cross_encoder.SHIPPED
