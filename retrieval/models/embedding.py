"""Vectors for passages and questions: one for the whole text, and one for each token.

English passages are read by an English encoder and Chinese ones by a multilingual one. Vectors of the two are
unrelated, so a question is encoded once for each language that it is searched in.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from doc2dial.core.errors import ModelError
from doc2dial.core.models import fetch
from doc2dial.core.processes import in_process_for
from doc2dial.core.text import is_chinese
from doc2dial.retrieval import passages
from doc2dial.retrieval.models import runtime
from doc2dial.retrieval.models.backbone import CHINESE_ENCODER, ENGLISH_ENCODER, backbone
from doc2dial.retrieval.models.inputs import Tokens, passage_tokens, question_tokens
from doc2dial.retrieval.passages import STORED, Embedding, Vectors

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

SHIPPED = runtime.SHIPPED / "search" / "encoders"
BRIDGE = "bridge.safetensors"
# The pretrained model and the folder of our weights, by whether the text is Chinese.
LANGUAGES = {False: (ENGLISH_ENCODER, "english"), True: (CHINESE_ENCODER, "chinese")}
_ENCODING: dict[str, Any] = {"normalize_embeddings": True, "show_progress_bar": False}


class Encoded(NamedTuple):
    """A text's unit vector, its tokens' unit vectors, and their weights, which sum to 1."""

    vector: Vectors
    tokens: Vectors
    weights: Vectors


class Embedder:
    """Models load when they are first used.

    `name` is None for the shipped encoders, or a folder of trained ones. Any other sentence-transformers name or
    folder gives the vectors of whole texts, and the shipped encoders still give those of tokens.
    """

    def __init__(self, name: str | None = None) -> None:
        self.name = name
        trained = name is not None and Path(name, BRIDGE).exists()
        self._encoders = Path(name) if name and trained else SHIPPED
        self._other = None if trained else name

    @property
    def id(self) -> str:
        """Changes whenever the stored passages or vectors would."""
        ours = f"encoders-{passages.VERSION}-{runtime.weights_id(self._encoders)}"
        if self._other and Path(self._other).is_dir():
            return f"{ours}+{runtime.weights_id(Path(self._other))}"
        return f"{ours}+{self._other}" if self._other else ours

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        """The embedding of each passage, given its searchable text."""
        others = other_vectors(self._other, texts, as_query=False) if self._other else None
        embeddings = []
        for number, text in enumerate(texts):
            chinese = is_chinese(text)
            vector, tokens, _ = self._encode(passage_tokens(backbone(LANGUAGES[chinese][0]), text), chinese)
            vector = vector if others is None else np.asarray(others[number])
            embeddings.append(Embedding(vector.astype(STORED).tobytes(), np.packbits(tokens > 0).tobytes(), chinese))
        return embeddings

    def encode_question(self, question: str, earlier: str, chinese: bool) -> Encoded:
        """A question after the one before it, if any, to be held against Chinese or against English passages.

        The English encoder cannot read Chinese. A Chinese question's vector is carried over to it by a linear map,
        and it has no tokens.
        """
        if is_chinese(question) and not chinese:
            encoded = self._encode(question_tokens(backbone(CHINESE_ENCODER), question, earlier), True)
            carried = encoded.vector @ self._bridge[:-1] + self._bridge[-1]
            encoded = Encoded(carried / np.linalg.norm(carried), encoded.tokens[:0], encoded.weights[:0])
        else:
            encoded = self._encode(question_tokens(backbone(LANGUAGES[chinese][0]), question, earlier), chinese)
        if self._other:
            [vector] = other_vectors(self._other, [f"{earlier} {question}".strip()], as_query=True)
            return encoded._replace(vector=np.asarray(vector, np.float32))
        return encoded

    def prepare(self) -> None:
        """Download, generate and load now what would be on first use."""
        for chinese in LANGUAGES:
            self.encode_question("", "", chinese)

    def _encode(self, tokens: Tokens, chinese: bool) -> Encoded:
        pretrained, folder = LANGUAGES[chinese]
        vector, vectors, logits = runtime.run("encoder", pretrained, self._encoders / folder, tokens.ids, tokens.marks)
        weights = np.exp(logits[tokens.worded] - logits[tokens.worded].max())
        return Encoded(vector, vectors[tokens.worded], weights / weights.sum())

    @cached_property
    def _bridge(self) -> Vectors:
        return load_file(self._encoders / BRIDGE)["map"].astype(np.float32)


def other_vectors(name: str, texts: Sequence[str], *, as_query: bool) -> Vectors:
    """The unit vectors of a sentence-transformers model, which needs torch and so is kept apart from FAISS."""

    def encode() -> Vectors:
        model = sentence_transformer(name)
        return np.asarray((model.encode_query if as_query else model.encode_document)(list(texts), **_ENCODING))

    return in_process_for("torch", encode)


@cache
def sentence_transformer(name: str) -> "SentenceTransformer":
    """Loaded from its folder, so that a cached model asks nothing of the hub."""
    from sentence_transformers import SentenceTransformer

    # As in sentence-transformers, a name without an owner is one of their own models.
    folder = fetch(name if "/" in name or Path(name).is_dir() else f"sentence-transformers/{name}")
    try:
        model: SentenceTransformer = SentenceTransformer(str(folder), local_files_only=True).float()
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The embedding model {name} could not be loaded ({type(error).__name__}). Check its name or folder."
        ) from error
    return model
