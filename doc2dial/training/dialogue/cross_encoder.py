"""Fine-tuning the cross-encoder to tell the answer from the passages that the encoders confuse with it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from doc2dial.retrieval.models.backbone import backbone
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.models.inputs import pair_tokens
from doc2dial.retrieval.models.networks import CrossEncoder
from doc2dial.retrieval.models.transformer import Adapters
from doc2dial.retrieval.rank.meaning import PassageTokens
from doc2dial.training.dialogue.batches import by_length, in_order, inputs
from doc2dial.training.dialogue.encoders import questions_of, turns_by_document
from doc2dial.training.dialogue.relevance import Split
from doc2dial.training.dialogue.sets import LabelledSet, LabelledTurn
from doc2dial.training.loop import Schedule, fit

_ADAPTERS = Adapters(frozen_layers=5, rank=32)
_LEARNING_RATE = 5e-4
_GROUPS_A_STEP = 8
_NEGATIVES = 3
_HARDEST = 6  # the negatives are drawn from this many
_WITH_EARLIER = 0.9  # search always shows it the question before


class Contrast(NamedTuple):
    """A question and passages to choose among. If it is `answered`, the first one does."""

    question: str
    earlier: str
    passages: Sequence[str]
    answered: bool


def train_cross_encoder(sets: Sequence[LabelledSet], embedder: Embedder, turns: int, out: Path, seed: int = 0) -> None:
    """Train on at most this many turns about documents that are not held out, and save the adapters in `out`."""
    chance = Random(seed)
    labelled = list(turns_by_document(sets))
    share = min(turns / max(sum(len(some) for _, some in labelled), 1), 1)
    groups = [
        group
        for split, some in labelled
        for group in _groups(split, chance.sample(some, round(share * len(some))), embedder, chance)
    ]
    chance.shuffle(groups)
    steps = [groups[at : at + _GROUPS_A_STEP] for at in range(0, len(groups), _GROUPS_A_STEP)]
    torch.manual_seed(seed)
    model = CrossEncoder(backbone().folder, _ADAPTERS)
    checkpoint, schedule = out / "checkpoint.pt", Schedule(len(steps), _LEARNING_RATE, seed)
    fit(model, in_order, lambda batch: _loss(model, steps[int(batch["step"])]), schedule, checkpoint, "Cross-encoder")
    model.save(out)
    checkpoint.unlink(missing_ok=True)


def _groups(split: Split, turns: Sequence[LabelledTurn], embedder: Embedder, chance: Random) -> Iterator[Contrast]:
    embeddings = embedder.embed(split.texts) if turns else []
    numbers = np.flatnonzero([one.chinese == split.chinese for one in embeddings])
    if not len(numbers):
        return
    tokens = PassageTokens([embeddings[number] for number in numbers])
    for turn in turns:
        question, earlier = questions_of(turn, chance, _WITH_EARLIER)
        encoded = embedder.encode_question(question, earlier if turn.follows_up else "", split.chinese)
        scores = encoded.weights @ tokens.nearest(encoded.tokens) if len(encoded.tokens) else np.zeros(len(numbers))
        relevant, ranked = split.relevant(turn.gold), numbers[np.argsort(-scores, kind="stable")].tolist()
        right = [split.texts[number] for number in ranked if relevant[number]][:1]
        hardest = [split.texts[number] for number in ranked if not relevant[number]][:_HARDEST]
        wrong = hardest[:1] + chance.sample(hardest[1:], min(_NEGATIVES - 1, len(hardest[1:])))
        if bool(right) == bool(turn.gold) and (right or wrong):
            yield Contrast(question, earlier, right + wrong, bool(right))


def _loss(model: CrossEncoder, groups: Sequence[Contrast]) -> Tensor:
    """A softmax over each group's passages and "none of them", whose logit is 0."""
    pairs = [pair_tokens(backbone(), one.question, one.earlier, text) for one in groups for text in one.passages]
    logits = model.roles.new_zeros(len(pairs))
    for positions in by_length(pairs):
        logits[positions] = model(*inputs(backbone(), [pairs[at] for at in positions], logits.device))
    losses = [
        torch.cat([own, own.new_zeros(1)]).logsumexp(0) - own[0] * group.answered
        for group, own in zip(groups, torch.split(logits, [len(group.passages) for group in groups]), strict=True)
    ]
    return torch.stack(losses).mean()
