"""LayoutBERT (Zhang et al., 2022): a text transformer that is also told where on the page each token stands."""

import inspect
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, BertConfig, PreTrainedModel

from doc2dial.core.models import fetch
from doc2dial.extraction.models.config import GRID

Layer = TypeVar("Layer", bound=nn.Module)


def compact_backbone(vocabulary: int, width: int, layers: int, heads: int, length: int) -> dict[str, Any]:
    """The configuration of a small BERT to train from nothing."""
    return BertConfig(
        vocab_size=vocabulary,
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        intermediate_size=2 * width,
        max_position_embeddings=length,
        hidden_act="relu",
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    ).to_dict()


def new_backbone(configuration: dict[str, Any]) -> PreTrainedModel:
    """A backbone with random weights, from its `config.to_dict()`."""
    backbone: PreTrainedModel = AutoModel.from_config(AutoConfig.for_model(**configuration), dtype=torch.float32)  # type: ignore[no-untyped-call]
    return backbone


def pretrained_backbone(name: str) -> PreTrainedModel:
    """An encoder from a folder or the Hugging Face hub."""
    backbone: PreTrainedModel = AutoModel.from_pretrained(fetch(name), dtype=torch.float32)
    return backbone


class LayoutEmbeddings(nn.Module):
    """Four look-ups in two tables, one for each axis. They start at zero, so a pretrained backbone starts unharmed.

    Coordinates within `step` of each other share a row, which suits little data.
    """

    def __init__(self, width: int, step: int = 1) -> None:
        super().__init__()
        self.step = step
        self.x, self.y = (zeroed(nn.Embedding(GRID // step + 1, width)) for _ in "xy")

    def forward(self, boxes: Tensor) -> Tensor:
        """[..., 4] left, top, right and bottom in 0..GRID -> [..., width]"""
        left, top, right, bottom = (boxes // self.step).unbind(-1)
        embedded: Tensor = self.x(left) + self.y(top) + self.x(right) + self.y(bottom)
        return embedded


class LayoutBert(nn.Module):
    """`features` counts further numbers for each token, such as typography. `layout_step` None leaves out layout."""

    def __init__(self, backbone: PreTrainedModel, features: int = 0, layout_step: int | None = 1) -> None:
        super().__init__()
        self.backbone = backbone
        self.width: int = backbone.config.hidden_size
        self.layout = LayoutEmbeddings(self.width, layout_step) if layout_step else None
        self.typography = zeroed(nn.Linear(features, self.width, bias=False)) if features else None
        self._takes_boxes = "bbox" in inspect.signature(backbone.forward).parameters

    def forward(
        self, ids: Tensor, mask: Tensor, boxes: Tensor, features: Tensor | None = None, added: Tensor | None = None
    ) -> Tensor:
        """ids and mask [chunks, length], boxes [..., 4], features [..., features] -> [chunks, length, width]

        `added` [..., width] joins the input embeddings.
        """
        embedded = self.backbone.get_input_embeddings()(ids)
        if self.layout is not None:
            embedded = embedded + self.layout(boxes)
        if self.typography is not None:
            embedded = embedded + self.typography(features)
        if added is not None:
            embedded = embedded + added
        own_layout = {"bbox": boxes} if self._takes_boxes and self.layout is not None else {}
        states: Tensor = self.backbone(inputs_embeds=embedded, attention_mask=mask, **own_layout)[0]
        return states


def zeroed(layer: Layer) -> Layer:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer
