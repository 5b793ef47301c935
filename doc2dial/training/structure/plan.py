"""What a training run is asked to do."""

from dataclasses import dataclass
from pathlib import Path

from doc2dial.core.errors import InputError
from doc2dial.extraction.structure.model import GRAPH, SHIPPED, read_settings

CHECKPOINTS = "checkpoints"


@dataclass(frozen=True, slots=True)
class StructurePlan:
    """Goes on from the model in `start`, builds a `new` compact one, or builds the full size on `backbone`.

    With none of these it goes on from the shipped model. A step learns from `batch` stretches of a document.
    """

    start: Path | None = None
    new: bool = False
    backbone: str | None = None
    pretrain_steps: int = 0
    steps: int = 300
    batch: int = 8
    learning_rate: float | None = None
    seed: int = 0
    layout: bool = True
    block_positions: bool = True
    trees: bool = True
    words: str | None = None  # the encoder that a new compact model takes its word vectors from

    @property
    def origin(self) -> Path | None:
        """The folder of the model to go on from, if any."""
        return None if self.new or self.backbone else self.start or SHIPPED


def check(plan: StructurePlan, out: Path) -> None:
    """Refuse at once what would fail, or overwrite other files, after the long part."""
    if sum(map(bool, (plan.start, plan.new, plan.backbone))) > 1:
        raise InputError("--start, --new and --backbone each say what to begin with. Give one of them.")
    if plan.origin and not (plan.layout and plan.block_positions):
        raise InputError("A trained model keeps its embeddings. To leave some out, add --new or --backbone.")
    if plan.words and not plan.new:
        raise InputError("Only a new compact model takes word vectors from an encoder. Add --new, or drop --words.")
    if plan.origin:
        read_settings(plan.origin)
    if out.is_dir() and any(out.iterdir()) and not ((out / GRAPH).exists() or (out / CHECKPOINTS).exists()):
        raise InputError(f"{out} holds other files. Name a new folder, or one that an earlier run wrote.")
