"""Fitting the reader's adapters and heads. The cross-encoder's own weights stay as they were downloaded."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from doc2dial.core.errors import InputError
from doc2dial.retrieval.models.backbone import backbone
from doc2dial.retrieval.models.inputs import ReaderMark
from doc2dial.retrieval.models.networks import Reader
from doc2dial.retrieval.models.transformer import IMPOSSIBLE, Adapters
from doc2dial.retrieval.spans.prompts import HEADING_TOKENS, TURN_TOKENS, WINDOW_TOKENS, prompt, tokens_of
from doc2dial.training.loop import Batch, Schedule, fit, step_of
from doc2dial.training.reader.examples import Example, examples
from doc2dial.training.reader.labels import read_labelled

_PADDING = 1  # XLM-RoBERTa's token for it
_BATCH_TOKENS = 1400
_LENGTH_STEP = 8  # matrix kernels are compiled for each shape
_SORTED_TOGETHER = 1500
_ANSWERABLE_WEIGHT = 0.7


def train_reader(
    shares: Mapping[Path, float], out: Path, start: Path | None = None, learning_rate: float = 1e-3, seed: int = 0
) -> list[float]:
    """Go through each file as many times as its share says, save the reader in `out`, and return each step's loss."""
    random = Random(seed)
    chosen = [example for path, share in shares.items() for example in examples(read_labelled(path), share, random)]
    if not any(example.answers for example in chosen):
        raise InputError("These files hold no question with an answer. docs/training-reader.md gives the format.")
    batches = _batches(chosen, random)
    torch.manual_seed(seed)
    reader = Reader.load(backbone().folder, start) if start else Reader(backbone().folder, Adapters())
    checkpoint = out / "checkpoint.pt"
    losses = fit(
        reader,
        lambda generator: _arrays(batches[step_of(generator)]),
        lambda batch: _loss(reader, batch),
        Schedule(len(batches), learning_rate, seed),
        checkpoint,
        "Training the reader",
    )
    reader.save(out)
    checkpoint.unlink()
    return losses


def _batches(chosen: list[Example], random: Random) -> list[list[Example]]:
    """In random order, each of examples of about one length."""
    random.shuffle(chosen)
    batches: list[list[Example]] = []
    for first in range(0, len(chosen), _SORTED_TOGETHER):
        sized = [(_length(example), example) for example in chosen[first : first + _SORTED_TOGETHER]]
        for place, (length, example) in enumerate(sorted(sized, key=lambda pair: pair[0])):
            if place == 0 or (len(batches[-1]) + 1) * length > _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(example)
    random.shuffle(batches)
    return batches


def _length(example: Example) -> int:
    parts = [(example.text, WINDOW_TOKENS), (example.question.text, WINDOW_TOKENS), (example.heading, HEADING_TOKENS)]
    parts += [(turn.content[:200], TURN_TOKENS) for turn in example.question.history[-2:]]
    return sum(min(len(backbone().tokenise(text)), most) for text, most in parts)


def _arrays(batch: Sequence[Example]) -> Batch:
    prompts = [prompt(example.question, example.heading, example.text) for example in batch]
    length = -(-max(len(shown.tokens) for shown in prompts) // _LENGTH_STEP) * _LENGTH_STEP
    tokens = np.full((len(batch), length), _PADDING)
    marks = np.zeros((len(batch), length, len(ReaderMark)), np.float32)
    inside, right = np.zeros((len(batch), length), bool), np.zeros((len(batch), length, length), bool)
    for row, (example, shown) in enumerate(zip(batch, prompts, strict=True)):
        tokens[row, : len(shown.tokens)], marks[row, : len(shown.tokens)] = shown.tokens, shown.marks
        inside[row, shown.first : len(shown.tokens) - 1] = True
        for first, last in (tokens_of(shown.offsets, answer) for answer in example.answers):
            if first <= last:
                right[row, shown.first + first, shown.first + last] = True
    words = backbone().vectors(tokens.ravel().tolist()).reshape(len(batch), length, -1)
    return {"words": words, "marks": marks, "padding": tokens == _PADDING, "inside": inside, "right": right}


def _loss(reader: Reader, batch: Mapping[str, Tensor]) -> Tensor:
    words = batch["words"]
    if torch.is_autocast_enabled(words.device.type):
        words = words.bfloat16()  # so that the states between layers are too
    spans, answerable = reader(words, batch["marks"], batch["padding"])
    possible = (batch["inside"][:, :, None] & batch["inside"][:, None]).triu()
    answered = batch["right"].flatten(1).any(1)
    everything = spans.masked_fill(~possible, IMPOSSIBLE).flatten(1).logsumexp(1)
    right = spans.masked_fill(~batch["right"], IMPOSSIBLE).flatten(1).logsumexp(1)
    refusal = functional.binary_cross_entropy_with_logits(answerable, answered.float())
    loss: Tensor = ((everything - right) * answered).mean() + _ANSWERABLE_WEIGHT * refusal
    return loss
