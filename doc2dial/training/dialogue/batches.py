"""Running a transformer on texts of many lengths with little padding."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from doc2dial.retrieval.models.backbone import Backbone
from doc2dial.retrieval.models.inputs import Tokens
from doc2dial.training.loop import Batch, step_of

_TOKENS_AT_ONCE = 640
_LONGEST_TO_SHORTEST = 1.3


def by_length(texts: Sequence[Tokens]) -> Iterator[list[int]]:
    """The positions of the texts, in groups of about one length."""
    group: list[int] = []
    for position in sorted(range(len(texts)), key=lambda at: len(texts[at].ids)):
        length = len(texts[position].ids)
        if group and (
            len(group) * length > _TOKENS_AT_ONCE or length > _LONGEST_TO_SHORTEST * len(texts[group[0]].ids)
        ):
            yield group
            group = []
        group.append(position)
    yield group


def inputs(backbone: Backbone, texts: Sequence[Tokens], device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """The words, marks and padding that our networks take."""

    def padded(rows: Sequence[np.ndarray], value: float = 0) -> Tensor:
        tensors = [torch.from_numpy(row) for row in rows]
        return nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=value).to(device)

    words = padded([backbone.vectors(text.ids) for text in texts])
    return words, padded([text.marks for text in texts]), padded([np.zeros(len(text.ids), bool) for text in texts], 1)


def in_order(generator: np.random.Generator) -> Batch:
    """A `draw` for `fit` that gives the step's number, for steps that are planned ahead."""
    return {"step": np.array(step_of(generator))}
