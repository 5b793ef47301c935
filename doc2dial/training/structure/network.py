"""Building, saving and loading the network, in either size."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from safetensors.torch import save as serialise
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoTokenizer

from doc2dial.core.blocks import Block
from doc2dial.core.models import fetch
from doc2dial.core.onnx import export_onnx
from doc2dial.extraction.models.chunks import BlockTokens, pack
from doc2dial.extraction.models.config import ModelConfig
from doc2dial.extraction.models.dhformer import DHFormer
from doc2dial.extraction.models.layout_bert import compact_backbone, new_backbone, pretrained_backbone
from doc2dial.extraction.structure.features import Description, describe
from doc2dial.extraction.structure.model import CONFIG, GRAPH, TOKENIZER, WEIGHTS, read_settings
from doc2dial.extraction.structure.tokens import tokens_of

_COMPACT_ENCODER = {"width": 48, "layers": 2, "heads": 2, "length": 96}
_COMPACT: dict[str, Any] = {
    "chunk_tokens": _COMPACT_ENCODER["length"],
    "lead_tokens": 28,
    "plain_tokens": 10,
    "tail_tokens": 2,
    "layout_step": 25,
    "decoder_width": 96,
    "decoder_heads": 4,
    "parent_rank": 24,
}
_VOCABULARY = 3000
_FEWEST_DOCUMENTS = 3
_SPECIAL = ("[UNK]", "[CLS]", "[MASK]")
_OPENING = 80
_SAMPLE = "1. Sample text"


class Trainee(NamedTuple):
    config: ModelConfig
    tokenizer: Tokenizer
    network: DHFormer

    def read(self, description: Description) -> BlockTokens:
        return tokens_of(description, self.tokenizer, self.config)


def compact(documents: Sequence[Description], **changes: Any) -> Trainee:
    """The compact size, untrained, with the words that open blocks in most of these documents."""
    tokenizer = _word_tokenizer(documents)
    backbone = compact_backbone(tokenizer.get_vocab_size(), **_COMPACT_ENCODER)
    config = _config(backbone, tokenizer, _SPECIAL.index("[CLS]"), _SPECIAL.index("[MASK]"), _COMPACT | changes)
    return Trainee(config, tokenizer, DHFormer(config, new_backbone(backbone)))


def full(name: str, **changes: Any) -> Trainee:
    """The papers' size, over this pretrained Hugging Face encoder."""
    backbone, pieces = pretrained_backbone(name), AutoTokenizer.from_pretrained(fetch(name))
    tokenizer = pieces.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    described = backbone.config.to_dict() | {"_name_or_path": name}
    config = _config(described, tokenizer, pieces.cls_token_id, pieces.mask_token_id, changes)
    return Trainee(config, tokenizer, DHFormer(config, backbone))


def is_compact(config: ModelConfig) -> bool:
    return bool(config.backbone["hidden_size"] == _COMPACT_ENCODER["width"])


def load(folder: Path) -> Trainee:
    config, tokenizer = read_settings(folder)
    network = DHFormer(config, new_backbone(config.backbone))
    network.load_state_dict(load_file(folder / WEIGHTS))
    return Trainee(config, tokenizer, network.eval())


def save(trainee: Trainee, folder: Path) -> None:
    """The weights are kept at half precision, and the ONNX graph is generated from exactly those."""
    config, tokenizer, network = trainee
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: value.half().contiguous() for name, value in network.state_dict().items()}
    network.load_state_dict(weights)
    (folder / WEIGHTS).write_bytes(serialise(weights))
    (folder / TOKENIZER).write_text(tokenizer.to_str(), encoding="utf-8")
    (folder / CONFIG).write_text(json.dumps(asdict(config), indent=1) + "\n", encoding="utf-8")
    sample = trainee.read(describe((Block(_SAMPLE),), ()))
    inputs = pack([sample] * 3, config.chunk_tokens, config.window).inputs
    example = {name: torch.as_tensor(array) for name, array in inputs.items()}
    outputs = ("hierarchy", "sections", "as_child", "as_parent")
    export_onnx(network, example, dict.fromkeys(example, (0,)), outputs, folder / GRAPH)


def _config(
    backbone: dict[str, Any], tokenizer: Tokenizer, marker: int, mask: int, changes: dict[str, Any]
) -> ModelConfig:
    config = ModelConfig(backbone, 0, 0, marker, mask, **changes)
    sample = tokens_of(describe((Block(_SAMPLE),), ()), tokenizer, config)
    return replace(config, token_features=sample.looks.shape[1], block_features=sample.features.shape[1])


def _word_tokenizer(documents: Sequence[Description]) -> Tokenizer:
    normaliser, splitter = normalizers.BertNormalizer(strip_accents=False), pre_tokenizers.BertPreTokenizer()
    counts: Counter[str] = Counter()
    for document in documents:
        openings = " ".join(block.text[:_OPENING] for block in document.blocks).encode(errors="replace").decode()
        counts.update({word for word, _ in splitter.pre_tokenize_str(normaliser.normalize_str(openings))})
    common = sorted((word for word in counts if counts[word] >= _FEWEST_DOCUMENTS), key=lambda w: (-counts[w], w))
    words = [*_SPECIAL, *common][:_VOCABULARY]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, _SPECIAL[0]))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normaliser, splitter
    return tokenizer
