"""Distilling a static embedding from a sentence-transformers model.

Each word starts as the teacher's vector for it, weighted by rarity. The table is then fitted to the teacher's vectors
for sentences, and to tell a question's passage from its neighbours, also when the question is translated word by word.
"""

import json
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from doc2dial.core.errors import InputError
from doc2dial.core.text import fold, sentences
from doc2dial.retrieval.embedding import sentence_transformer
from doc2dial.training.reader.labels import Labelled
from doc2dial.training.vocabulary import BLANK_PIECES, WORD_START, build_tokenizer

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Teacher = Callable[[list[str]], Tensor]
Pieces = list[int]

_DIMENSIONS, _WHITENING = 192, 0.3
_COMMON = 1e-3  # a word of this frequency has half the weight of a rare one
_CHINESE_CLAUSES, _ENGLISH_SENTENCES = 25_000, 20_000
_LEARNING_RATE, _WEIGHT_SPEED = 0.003, 5
_SENTENCES_A_STEP, _NEIGHBOURS, _NEIGHBOURHOODS = 512, 16, 8
_PAIRS_WEIGHT, _SHARPNESS = 0.02, 15
_TRANSLATIONS, _LEAST_LIKENESS, _LIKING_FOR_COMMON_WORDS = 3, 0.55, 0.012
_MODULES = [{"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.StaticEmbedding"}]


def load_teacher(name: str) -> Teacher:
    model = sentence_transformer(name)
    return lambda texts: torch.as_tensor(model.encode(texts, batch_size=128, show_progress_bar=True))


class _Student(nn.Module):
    """Fixed first vectors and weights, and a trained change to each word's vector and to the log of its weight."""

    def __init__(self, first: Tensor, weights: Tensor) -> None:
        super().__init__()
        self.first, self.weights = first, weights
        self.changes = nn.Parameter(torch.zeros(len(first), first.shape[1] + 1))

    def rows(self, pieces: Tensor) -> Tensor:
        changes = functional.embedding(pieces, self.changes, sparse=True)
        weights = self.weights[pieces] * (changes[:, -1] * _WEIGHT_SPEED).exp()
        return (self.first[pieces] + changes[:, :-1]) * weights[:, None]

    def forward(self, texts: Sequence[Pieces]) -> Tensor:
        pieces, places = torch.unique(torch.tensor([*chain(*texts)], dtype=torch.long), return_inverse=True)
        starts = torch.tensor([0, *accumulate(map(len, texts[:-1]))])
        return functional.normalize(functional.embedding_bag(places, self.rows(pieces), starts, mode="sum"))


def distil(
    teacher: Teacher,
    passages: Sequence[Labelled],
    texts: Sequence[str],
    word_lists: Sequence[str],
    out: Path,
    steps: int = 600,
) -> None:
    """Write a model that sentence-transformers loads, with a byte for each number."""
    random = Random(0)
    texts = [*(text for each in passages for text in {each.context, *(q.question for q in each.questions)}), *texts]
    tokenizer = build_tokenizer(texts, word_lists)

    def cut(texts: Sequence[str]) -> list[Pieces]:
        return [encoding.ids for encoding in tokenizer.encode_batch_fast([fold(text) for text in texts])]

    asked = [[q.question for q in each.questions if q.answers and not q.history] for each in passages]
    pairs = [(cut([each.context])[0], cut(own)) for each, own in zip(passages, asked, strict=True) if own]
    sample = _sample_sentences(texts, random)
    if not pairs or not sample:
        raise InputError("These files hold no answered question or no sentence. See docs/training-reader.md.")
    rows = tokenizer.get_vocab()
    words = [piece.lstrip(WORD_START) for piece in sorted(rows, key=rows.__getitem__)]
    chinese = _not_ascii(words)
    frequencies = _frequencies(cut(texts), chinese)
    vectors = _centred(teacher(words), chinese)
    axes = _principal_axes(vectors)
    weights = _COMMON / (_COMMON + frequencies)
    weights[: len(BLANK_PIECES)] = 0
    student = _Student(vectors @ axes / (vectors @ axes).norm(dim=1).mean(), weights)
    targets = functional.normalize(_centred(teacher(sample), _not_ascii(sample)) @ axes)
    translations = _translations(student.first, chinese, frequencies)
    _fit(student, cut(sample), targets, pairs, translations, steps, random)
    _save(student.rows(torch.arange(len(words))).detach(), tokenizer, out)


def _sample_sentences(texts: Sequence[str], random: Random) -> list[str]:
    """Short ones, which cost the teacher least and tell most about each word."""
    found = sorted({span.of(text) for text in texts for span in sentences(text)})
    clauses = (clause for sentence in found if not sentence[:20].isascii() for clause in re.split("[，；]", sentence))
    chinese = sorted({fold(clause) for clause in clauses if 8 <= len(clause) <= 45})
    english = [sentence for sentence in found if sentence.isascii() and 25 <= len(sentence) <= 150]
    kinds = ((chinese, _CHINESE_CLAUSES), (english, _ENGLISH_SENTENCES))
    return [sentence for kind, most in kinds for sentence in random.sample(kind, min(most, len(kind)))]


def _not_ascii(texts: Sequence[str]) -> Tensor:
    return torch.tensor([not text.isascii() for text in texts])


def _frequencies(texts: Sequence[Pieces], chinese: Tensor) -> Tensor:
    """Of each piece within its language."""
    uses = torch.tensor([*chain(*texts)]).bincount(minlength=len(chinese)) + 1.0
    uses[: len(BLANK_PIECES)] = 1
    return uses / torch.where(chinese, uses[chinese].sum(), uses[~chinese].sum())


def _centred(vectors: Tensor, chinese: Tensor) -> Tensor:
    """Without what marks a vector's language."""
    return vectors - torch.where(chinese[:, None], vectors[chinese].mean(0), vectors[~chinese].mean(0))


def _principal_axes(vectors: Tensor) -> Tensor:
    variances, axes = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    scaled: Tensor = axes / variances.clamp(min=1e-6) ** _WHITENING
    return scaled.flip(1)[:, :_DIMENSIONS]


def _translations(vectors: Tensor, chinese: Tensor, frequencies: Tensor) -> list[Pieces]:
    """For each piece, the nearest of the other language; itself in place of those that are not near."""
    vectors, liking = functional.normalize(vectors), frequencies.log() * _LIKING_FOR_COMMON_WORDS
    table = torch.arange(len(vectors))[:, None].repeat(1, _TRANSLATIONS)
    for own in (chinese, ~chinese):
        others = (~own).nonzero()[:, 0]
        if len(others) >= _TRANSLATIONS:
            candidates = vectors[others].T.contiguous()
            for pieces in torch.split(own.nonzero()[:, 0], 1024):
                scores, nearest = torch.addmm(liking[others], vectors[pieces], candidates).topk(_TRANSLATIONS)
                near = scores - liking[others[nearest]] > _LEAST_LIKENESS
                table[pieces] = torch.where(near, others[nearest], table[pieces])
    return table.tolist()


def _fit(
    student: _Student,
    sample: Sequence[Pieces],
    targets: Tensor,
    pairs: Sequence[tuple[Pieces, list[Pieces]]],
    translations: Sequence[Pieces],
    steps: int,
    random: Random,
) -> None:
    optimiser: torch.optim.Optimizer = torch.optim.SparseAdam(list(student.parameters()))
    for step in range(steps):
        chosen = random.choices(range(len(sample)), k=_SENTENCES_A_STEP)
        loss = 1 - (student([sample[at] for at in chosen]) * targets[chosen]).sum(1).mean()
        firsts = random.choices(range(len(pairs)), k=_NEIGHBOURHOODS)
        batch = [
            pairs[at] for at in sorted({(first + at) % len(pairs) for first in firsts for at in range(_NEIGHBOURS)})
        ]
        contexts, asked = student([context for context, _ in batch]), [random.choice(own) for _, own in batch]
        for questions in (asked, [[random.choice(translations[piece]) for piece in pieces] for pieces in asked]):
            scores = _SHARPNESS * student(questions) @ contexts.T
            loss = loss + _PAIRS_WEIGHT * functional.cross_entropy(scores, torch.arange(len(batch)))
        optimiser.zero_grad()
        loss.backward()
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / steps)
        optimiser.step()


def _save(table: Tensor, tokenizer: Tokenizer, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    scales = table.abs().amax(1) / 127
    rows = (table / scales[:, None].clamp(min=1e-12)).round().to(torch.int8)
    save_file({"embeddings": rows, "weights": scales}, out / "model.safetensors")
    tokenizer.save(str(out / "tokenizer.json"), pretty=False)
    (out / "modules.json").write_text(json.dumps(_MODULES) + "\n")
