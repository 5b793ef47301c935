"""Training the relation tagger, in the compact size or on a pretrained backbone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor
from transformers import AutoTokenizer, PreTrainedModel

from doc2dial.core.models import fetch
from doc2dial.core.onnx import export_onnx
from doc2dial.extraction.facts.network import RelationTagger
from doc2dial.extraction.facts.tokens import LENGTH, Array, batch_of
from doc2dial.extraction.models.layout_bert import compact_backbone, new_backbone, pretrained_backbone
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.training.facts.samples import Batches, Sample
from doc2dial.training.loop import Schedule, fit

_UNKNOWN = "[UNK]"
_VOCABULARY = 6000
_LEAST_DOCUMENTS = 2
_WIDTH = 64
_LAYERS = 2
_HEADS = 4
_EMBEDDING_SCALE = 0.05
_INPUTS = ("ids", "mask", "boxes", "features")


@dataclass(frozen=True, slots=True)
class TaggerPlan:
    """`backbone` is a Hugging Face name or folder, or None for the compact size. `ablations` asks for those figures."""

    steps: int = 2000
    folds: int = 3
    seed: int = 0
    backbone: str | None = None
    ablations: bool = False

    @property
    def layout_step(self) -> int:
        return 1 if self.backbone else 100

    @property
    def schedule(self) -> Schedule:
        rate = 3e-5 if self.backbone else 3e-3
        return Schedule(self.steps, rate, self.seed, weight_decay=0.05, half=self.backbone is not None)


def tokenizer_for(plan: TaggerPlan, documents: Iterable[str], needed: str) -> Tokenizer:
    """Use the backbone's tokenizer, or else build one from the words in `needed` and the commonest words."""
    if plan.backbone:
        pretrained: Tokenizer = AutoTokenizer.from_pretrained(fetch(plan.backbone)).backend_tokenizer
        pretrained.no_padding()
        pretrained.no_truncation()
        return pretrained
    normalizer = normalizers.Sequence([normalizers.BertNormalizer(), normalizers.Replace(Regex("[0-9]"), "0")])
    splitter = pre_tokenizers.BertPreTokenizer()

    def words_of(text: str) -> set[str]:
        distinct = " ".join(set(text.split())).encode(errors="replace").decode()
        return {word for word, _ in splitter.pre_tokenize_str(normalizer.normalize_str(distinct))}

    uses = Counter(word for text in documents for word in words_of(text))
    common = sorted((word for word, count in uses.items() if count >= _LEAST_DOCUMENTS), key=lambda w: (-uses[w], w))
    words = list(dict.fromkeys([_UNKNOWN, *sorted(words_of(needed)), *common]))[:_VOCABULARY]
    tokenizer = Tokenizer(models.WordLevel({word: row for row, word in enumerate(words)}, _UNKNOWN))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    return tokenizer


def train_tagger(
    samples: Sequence[Sample], tokenizer: Tokenizer, tags: int, plan: TaggerPlan, checkpoint: Path
) -> RelationTagger:
    torch.manual_seed(plan.seed)
    model = RelationTagger(
        pretrained_backbone(plan.backbone) if plan.backbone else _compact(tokenizer), tags, plan.layout_step
    )

    def loss(batch: dict[str, Tensor]) -> Tensor:
        logits, judged = model(*(batch[name] for name in _INPUTS)), batch["judged"]
        wanted = batch["targets"][judged].float()
        total = torch.nn.functional.binary_cross_entropy_with_logits(logits[judged].float(), wanted, reduction="sum")
        return total * LENGTH / batch["mask"].numel()

    fit(model, Batches(samples, tags), loss, plan.schedule, checkpoint, f"Tagger, {checkpoint.stem}")
    return model


def export_tagger(model: RelationTagger, samples: Sequence[Sample], path: Path) -> None:
    longest = max((sample.tokens for sample in samples), key=lambda tokens: len(tokens.ids) % LENGTH)
    example = {name: torch.as_tensor(array) for name, array in batch_of([longest, longest]).items()}
    export_onnx(model, example, dict.fromkeys(_INPUTS, (0, 1)), ["logits"], path, trace=True)


def _compact(tokenizer: Tokenizer) -> PreTrainedModel:
    """Word embeddings start as the search vectors' principal components, so related words start close."""
    rows = tokenizer.get_vocab()
    words = sorted(rows, key=rows.__getitem__)
    backbone = new_backbone(compact_backbone(len(words), _WIDTH, _LAYERS, _HEADS, LENGTH) | {"pad_token_id": None})
    axes = _word_axes(tuple(words))
    start = torch.as_tensor(axes * len(words) ** 0.5 * _EMBEDDING_SCALE)
    backbone.get_input_embeddings().get_parameter("weight").data[:, : start.shape[1]] += start
    return backbone


@lru_cache(maxsize=1)  # every fold starts from the same
def _word_axes(words: tuple[str, ...]) -> Array:
    embedder = Embedder()  # its Chinese encoder is multilingual, so all the words share one space
    vectors = np.array([embedder.encode_question(word, "", chinese=True).vector for word in words])
    axes: Array = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)[0][:, :_WIDTH]
    return axes
