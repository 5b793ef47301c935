"""The one download that the judge and the reader share: its tokenizer and word vectors, without torch."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Encoding, Tokenizer

from doc2dial.core.models import fetch, generated
from doc2dial.core.text import HAN, encodable, fold_aligned

BACKBONE = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
OPEN, PADDING, CLOSE = range(3)  # XLM-RoBERTa's special pieces
_SPECIAL_PIECES = 4
_KEPT_PIECE = re.compile(rf"▁?(?:[!-~{HAN}\u2000-\u206f\u3000-\u303f]*|.)")
_HAN_OR_RADICALS = re.compile(rf"[{HAN}\u2e80-\u2fdf]+")


@dataclass(frozen=True, slots=True)
class Shape:
    """What is needed of a transformers `config.json`."""

    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    max_position_embeddings: int
    layer_norm_eps: float

    @classmethod
    def of(cls, folder: Path) -> "Shape":
        return msgspec.json.decode((folder / "config.json").read_bytes(), type=cls)


class Backbone:
    """English and Chinese are cut into the same pieces as by the model's own tokenizer, which is slow to load."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.revision = folder.name[:12]
        pruned = generated(f"pieces-2-{self.revision}.npz", self._prune)
        with np.load(pruned) as arrays:
            self._tokenizer = Tokenizer.from_buffer(arrays["tokenizer"].tobytes())
            self._rows = arrays["rows"]
        file: Any = safe_open(folder / "model.safetensors", "np")
        self._vectors = file.get_slice("roberta.embeddings.word_embeddings.weight")

    def _prune(self, path: Path) -> None:
        tokenizer = json.loads((self.folder / "tokenizer.json").read_bytes())
        pieces = tokenizer["model"]["vocab"]
        rows = [row for row, (piece, _) in enumerate(pieces) if _KEPT_PIECE.fullmatch(piece)]
        tokenizer["model"]["vocab"] = [pieces[row] for row in rows]
        tokenizer["added_tokens"] = []
        for special in pieces[:_SPECIAL_PIECES]:
            special[0] += " "  # no text matches it now, so "</s>" in a document is only text
        np.savez(path, tokenizer=np.frombuffer(json.dumps(tokenizer).encode(), np.uint8), rows=rows)

    def cut(self, text: str) -> Encoding:
        """The pieces of the text in Simplified Chinese, with offsets that hold for `text`."""
        folded = _HAN_OR_RADICALS.sub(lambda run: fold_aligned(run[0]), text)
        return self._tokenizer.encode(encodable(folded), add_special_tokens=False)

    def vectors(self, pieces: Sequence[int]) -> NDArray[np.float32]:
        """A row for each piece. Only these rows of the file are read."""
        return np.stack([self._vectors[row] for row in self._rows[list(pieces)].tolist()])


@cache
def backbone() -> Backbone:
    return Backbone(fetch(BACKBONE))
