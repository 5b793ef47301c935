"""The compact size's words, and what a pretrained encoder knows of them as one small vector each."""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor
from transformers import AutoTokenizer

from doc2dial.core.models import fetch
from doc2dial.core.text import encodable
from doc2dial.extraction.models.layout_bert import pretrained_backbone
from doc2dial.extraction.structure.features import Description

SPECIAL = ("[UNK]", "[CLS]", "[MASK]")
_VOCABULARY = 16_000
_FEWEST_DOCUMENTS = 2
_SAMPLE = 400  # characters of each block
_BATCH = 512
_SPREAD = 0.15  # of each vector's numbers, beside the other embeddings that they are added to


def word_tokenizer(documents: Sequence[Description]) -> Tokenizer:
    """The words that occur in most of these documents. A Han character is a word."""
    normaliser, splitter = normalizers.BertNormalizer(strip_accents=False), pre_tokenizers.BertPreTokenizer()
    counts: Counter[str] = Counter()
    for document in documents:
        text = encodable(" ".join({word for block in document.blocks for word in block.text[:_SAMPLE].split()}))
        counts.update({word for word, _ in splitter.pre_tokenize_str(normaliser.normalize_str(text))})
    common = sorted((word for word in counts if counts[word] >= _FEWEST_DOCUMENTS), key=lambda w: (-counts[w], w))
    words = [*SPECIAL, *common][:_VOCABULARY]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, SPECIAL[0]))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normaliser, splitter
    return tokenizer


def word_vectors(tokenizer: Tokenizer, encoder: str, width: int) -> Tensor:
    """[words, width]: the principal components of the encoder's states for each word, read alone."""
    words = [tokenizer.id_to_token(index) for index in range(tokenizer.get_vocab_size())]
    model, pieces = pretrained_backbone(encoder), AutoTokenizer.from_pretrained(fetch(encoder))
    encoded = pieces(words)["input_ids"]
    states = torch.zeros(len(words), model.config.hidden_size)
    lengths = torch.tensor([len(ids) for ids in encoded])
    with torch.no_grad():
        for length in sorted(set(lengths.tolist())):
            for rows in torch.split(torch.where(lengths == length)[0], _BATCH):
                states[rows] = model(torch.tensor([encoded[row] for row in rows]))[0].mean(1)
    states -= states.mean(0)
    components = torch.linalg.eigh(states.T @ states)[1].flip(1)[:, :width]
    vectors = torch.nn.functional.pad(states @ components, (0, width - components.shape[1]))
    vectors = torch.nn.functional.normalize(vectors) * _SPREAD * math.sqrt(width)
    vectors[: len(SPECIAL)] = torch.randn(len(SPECIAL), width) * _SPREAD
    return vectors
