"""Building, saving and loading the network, in either size."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from safetensors.torch import save as serialise
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from doc2dial.core.blocks import Block
from doc2dial.core.models import fetch
from doc2dial.core.onnx import export_onnx
from doc2dial.extraction.models.chunks import Array, BlockTokens, pack
from doc2dial.extraction.models.config import ModelConfig
from doc2dial.extraction.models.dhformer import DHFormer, PairScorer
from doc2dial.extraction.models.layout_bert import compact_backbone, new_backbone, pretrained_backbone
from doc2dial.extraction.structure.features import Description, describe
from doc2dial.extraction.structure.model import CONFIG, GRAPH, PAIR_GRAPH, TOKENIZER, read_settings
from doc2dial.extraction.structure.pairs import pairs_of
from doc2dial.extraction.structure.tokens import tokens_of
from doc2dial.training.structure.words import SPECIAL, word_tokenizer, word_vectors

_COMPACT_ENCODER = {"width": 48, "layers": 1, "heads": 2, "length": 48}
_COMPACT: dict[str, Any] = {
    "chunk_tokens": _COMPACT_ENCODER["length"],
    "lead_tokens": 28,
    "plain_tokens": 8,
    "tail_tokens": 2,
    "layout_step": 25,
    "decoder_width": 96,
    "decoder_heads": 4,
    "parent_rank": 24,
}
_WEIGHTS = ("model.safetensors", "pairs.safetensors")
_SAMPLE = "1. Sample text"


class Trainee(NamedTuple):
    config: ModelConfig
    tokenizer: Tokenizer
    network: DHFormer
    pair_scorer: PairScorer

    def run(self, inputs: dict[str, Array]) -> list[Array]:
        """DHFormer's outputs, as its ONNX graph gives them."""
        with torch.no_grad():
            outputs = self.network(**{name: torch.as_tensor(array) for name, array in inputs.items()})
        return [output.numpy() for output in outputs]

    def read(self, description: Description) -> BlockTokens:
        return tokens_of(description, self.tokenizer, self.config)


def compact(documents: Sequence[Description], words: str | None, **changes: Any) -> Trainee:
    """The compact size, untrained, with these documents' words. Their vectors come from the encoder `words`, if any."""
    tokenizer, changes = word_tokenizer(documents), changes | {"frozen_words": bool(words)}
    backbone = compact_backbone(tokenizer.get_vocab_size(), **_COMPACT_ENCODER)
    config = _config(backbone, tokenizer, SPECIAL.index("[CLS]"), SPECIAL.index("[MASK]"), _COMPACT | changes)
    encoder = new_backbone(backbone)
    if words:
        vectors = word_vectors(tokenizer, words, _COMPACT_ENCODER["width"])
        encoder.get_input_embeddings().load_state_dict({"weight": vectors})
    return Trainee(config, tokenizer, DHFormer(config, encoder), PairScorer(config.pair_features))


def full(name: str, **changes: Any) -> Trainee:
    """The papers' size, over this pretrained Hugging Face encoder."""
    backbone, pieces = pretrained_backbone(name), AutoTokenizer.from_pretrained(fetch(name))
    tokenizer = pieces.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    described = backbone.config.to_dict() | {"_name_or_path": name}
    config = _config(described, tokenizer, pieces.cls_token_id, pieces.mask_token_id, changes)
    return Trainee(config, tokenizer, DHFormer(config, backbone), PairScorer(config.pair_features))


def is_compact(config: ModelConfig) -> bool:
    return bool(config.backbone["hidden_size"] == _COMPACT_ENCODER["width"])


def load(folder: Path) -> Trainee:
    config, tokenizer = read_settings(folder)
    modules = DHFormer(config, new_backbone(config.backbone)), PairScorer(config.pair_features)
    for module, name in zip(modules, _WEIGHTS, strict=True):
        module.eval().load_state_dict(load_file(folder / name))
    return Trainee(config, tokenizer, *modules)


def save(trainee: Trainee, folder: Path) -> None:
    """The weights are kept at half precision, and the ONNX graphs are generated from exactly those."""
    config, tokenizer, network, pair_scorer = trainee
    folder.mkdir(parents=True, exist_ok=True)
    for module, file in zip((network, pair_scorer), _WEIGHTS, strict=True):
        weights = {name: value.half().contiguous() for name, value in module.state_dict().items()}
        module.load_state_dict(weights)
        (folder / file).write_bytes(serialise(weights))
    (folder / TOKENIZER).write_text(tokenizer.to_str(), encoding="utf-8")
    (folder / CONFIG).write_text(json.dumps(asdict(config), indent=1) + "\n", encoding="utf-8")
    sample = trainee.read(describe((Block(_SAMPLE),), ()))
    inputs = pack([sample] * 3, config.chunk_tokens, config.window).inputs
    example = {name: torch.as_tensor(array) for name, array in inputs.items()}
    outputs = ("hierarchy", "sections", "as_child", "as_parent")
    export_onnx(network, example, dict.fromkeys(example, (0,)), outputs, folder / GRAPH)
    pairs = {"features": torch.zeros(2, config.pair_features)}
    export_onnx(pair_scorer, pairs, {"features": (0,)}, ("score",), folder / PAIR_GRAPH, trace=True)


def _config(
    backbone: dict[str, Any], tokenizer: Tokenizer, marker: int, mask: int, changes: dict[str, Any]
) -> ModelConfig:
    config, description = ModelConfig(backbone, 0, 0, 0, 0, marker, mask, **changes), describe((Block(_SAMPLE),), ())
    sample = tokens_of(description, tokenizer, config)
    tables = (sample.looks, sample.features, sample.peers, pairs_of(description, [0], np.zeros(1)).features)
    tokens, blocks, groups, pairs = (table.shape[1] for table in tables)
    return replace(config, token_features=tokens, block_features=blocks, peer_groups=groups, pair_features=pairs)
