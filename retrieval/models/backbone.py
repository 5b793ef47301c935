"""A downloaded transformer's tokenizer and word vectors, which are used without torch."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from doc2dial.core.models import fetch, generated
from doc2dial.core.processes import in_own_process
from doc2dial.core.text import HAN, encodable, fold_aligned

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CHINESE_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

_SENTENCEPIECE_SPECIALS = 4  # XLM-RoBERTa's first tokens: <s>, <pad>, </s> and <unk>
_KEPT_TOKEN = re.compile(rf"▁?(?:[!-~{HAN}\u2000-\u206f\u3000-\u303f]*|.)")
_HAN_OR_RADICALS = re.compile(rf"[{HAN}\u2e80-\u2fdf]+")


class Backbone:
    """`opening` and `separator` are the ids of the special tokens that start and end a text.

    A multilingual vocabulary is cut down to English and Chinese, which are tokenised as before; whole, it is slow to
    load. The word vectors are mapped from a file, so only the rows in use take memory.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.revision = folder.name[:12]
        self._tokenizer = Tokenizer.from_file(str(generated(f"tokenizer-{self.revision}.json", self._write_tokenizer)))
        self._vectors = np.load(generated(f"words-{self.revision}.npy", self._write_vectors), mmap_mode="r")
        opening, separator = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        if opening is None or separator is None:
            opening, separator = 0, 2  # XLM-R's <s> and </s>
        self.opening: int = opening
        self.separator: int = separator

    def tokenise(self, text: str) -> Encoding:
        """The tokens of the text in Simplified Chinese, with offsets that hold for `text`."""
        folded = _HAN_OR_RADICALS.sub(lambda run: fold_aligned(run[0]), text)
        return self._tokenizer.encode(encodable(folded), add_special_tokens=False)

    def vectors(self, tokens: Sequence[int] | NDArray[np.intp]) -> NDArray[np.float32]:
        """A row for each token id."""
        return np.asarray(self._vectors[np.asarray(tokens, np.intp)], np.float32)

    def words(self) -> list[str]:
        """The tokens that consist of Latin letters alone, sorted."""
        return sorted(token for token in self._tokenizer.get_vocab() if token.isascii() and token.isalpha())

    def _write_tokenizer(self, path: Path) -> None:
        path.write_text(self._pruned()[0], encoding="utf-8")

    def _write_vectors(self, path: Path) -> None:
        in_own_process(_save_word_vectors, self.folder, self._pruned()[1], path)

    def _pruned(self) -> tuple[str, list[int]]:
        """The tokenizer as JSON, and the rows of the original vocabulary that it keeps."""
        tokenizer = json.loads((self.folder / "tokenizer.json").read_bytes())
        tokenizer |= {"added_tokens": [], "truncation": None, "padding": None}
        vocabulary = tokenizer["model"]["vocab"]
        rows = list(range(len(vocabulary)))
        if tokenizer["model"]["type"] == "Unigram":
            rows = [row for row in rows if _KEPT_TOKEN.fullmatch(vocabulary[row][0])]
            tokenizer["model"]["vocab"] = [vocabulary[row] for row in rows]
            for special in vocabulary[:_SENTENCEPIECE_SPECIALS]:
                special[0] += " "  # no text matches it now, so "</s>" in a document is only text
        return json.dumps(tokenizer), rows


def _save_word_vectors(folder: Path, rows: list[int], path: Path) -> None:
    """Read with torch, since NumPy has no bfloat16."""
    from safetensors import safe_open

    with safe_open(folder / "model.safetensors", "pt") as file:
        name = next(name for name in file.keys() if "word_embeddings" in name)  # noqa: SIM118
        np.save(path, file.get_tensor(name)[rows].half().numpy())


def backbone(name: str = CROSS_ENCODER) -> Backbone:
    return _loaded(name)  # a cache here would hold the default twice: named and unnamed


@cache
def _loaded(name: str) -> Backbone:
    return Backbone(fetch(name))
