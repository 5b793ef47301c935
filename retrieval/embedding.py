"""Vectors for texts: from the shipped static model, or from any sentence-transformers model."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from doc2dial.core.errors import ModelError
from doc2dial.core.text import fold
from doc2dial.retrieval.passages import Vectors

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

SHIPPED = Path(__file__).parent / "weights" / "embedding"
_TEXTS_AT_ONCE = 1024


class StaticModel:
    """A vector for each English and Chinese word, in the files of sentence-transformers' `StaticEmbedding`."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tensors = load_file(folder / "model.safetensors")
        self._rows, self._weights = tensors["embeddings"], tensors["weights"]
        self.dimensions: int = self._rows.shape[1]

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """The words of each text, as rows of the table."""
        folded = [fold(text).encode(errors="replace").decode() for text in texts]
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(folded, add_special_tokens=False)]

    @cached_property
    def table(self) -> Vectors:
        """A row for each piece. Its length is the piece's weight."""
        table: Vectors = self._rows * self._weights[:, None]
        return table

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors; zeros for a text with no known word."""
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            for row, pieces in enumerate(self.pieces(texts[first : first + _TEXTS_AT_ONCE]), first):
                ids = np.array(pieces, np.intp)
                vectors[row] = self._weights[ids] @ self._rows[ids].astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
        return vectors


@cache
def static_model() -> StaticModel:
    return StaticModel(SHIPPED)


@cache
def sentence_transformer(name: str) -> "SentenceTransformer":
    from sentence_transformers import SentenceTransformer

    try:
        model: SentenceTransformer = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The embedding model {name} could not be loaded or downloaded ({type(error).__name__}). "
            "Check its name or folder, or connect to the internet and run `doc2dial models`."
        ) from error
    return model


@cache
def digest(folder: Path) -> str:
    """Names the weights in a folder."""
    hashed = hashlib.sha256()
    for path in sorted([*folder.rglob("*.safetensors"), *folder.rglob("*.bin")]):
        with path.open("rb") as file:
            hashed.update(hashlib.file_digest(file, "sha256").digest())
    return hashed.hexdigest()[:12]


class Embedder:
    """`name` is a sentence-transformers model's name or folder, or None for the shipped one. It loads when used."""

    def __init__(self, name: str | None = None) -> None:
        self.name = name

    @property
    def id(self) -> str:
        """Changes whenever the vectors would."""
        if self.name is None:
            return f"static-{digest(SHIPPED)}"
        folder = Path(self.name)
        return f"{folder.resolve().name}-{digest(folder)}" if folder.is_dir() else self.name

    @cached_property
    def dimensions(self) -> int:
        return int(self.encode([""]).shape[1])

    def encode(self, texts: Sequence[str]) -> Vectors:
        if self.name is None:
            return static_model().encode(texts)
        if not texts:
            return np.zeros((0, self.dimensions), np.float32)
        vectors = sentence_transformer(self.name).encode(
            list(texts), normalize_embeddings=True, show_progress_bar=False
        )
        return np.asarray(vectors, np.float32)

    def encode_queries(self, texts: Sequence[str]) -> Vectors:
        return self.encode(texts)
