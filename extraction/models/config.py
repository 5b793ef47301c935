"""The shape of a structure model. The compact size and the papers' differ only in these numbers."""

from dataclasses import dataclass
from typing import Any

GRID = 1000  # coordinates are scaled to 0..GRID
FORMAT = 2  # raise it when the features or the layers change, so that older models are refused


@dataclass(frozen=True, slots=True)
class ModelConfig:
    """`backbone` is a Hugging Face configuration. Of each block the encoder reads a marker, the first `lead_tokens`
    (`plain_tokens` where nothing hints at a heading) and the last `tail_tokens`.
    """

    backbone: dict[str, Any]
    token_features: int
    block_features: int
    peer_groups: int
    pair_features: int
    marker_id: int
    mask_id: int
    chunk_tokens: int = 512
    lead_tokens: int = 503
    plain_tokens: int = 503
    tail_tokens: int = 8
    layout_step: int | None = 1
    block_positions: bool = True
    decoder_width: int = 768
    decoder_heads: int = 12
    decoder_layers: int = 2
    window: int = 48
    parent_rank: int = 768
    trees: bool = True
    frozen_words: bool = False
    format: int = FORMAT
