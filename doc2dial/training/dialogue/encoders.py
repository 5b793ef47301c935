"""Fine-tuning the encoders to find a question's passage among the others of its document."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from doc2dial.core.text import is_chinese
from doc2dial.retrieval.models.backbone import Backbone, backbone
from doc2dial.retrieval.models.embedding import LANGUAGES, SHIPPED
from doc2dial.retrieval.models.inputs import TokenRole, Tokens, passage_tokens, question_tokens
from doc2dial.retrieval.models.networks import Encoder
from doc2dial.retrieval.models.transformer import IMPOSSIBLE, Adapters
from doc2dial.training.dialogue.batches import by_length, in_order, inputs
from doc2dial.training.dialogue.relevance import Split
from doc2dial.training.dialogue.sets import LabelledSet, LabelledTurn
from doc2dial.training.loop import Schedule, fit

_ADAPTERS = Adapters(frozen_layers=0, rank=32)
_LEARNING_RATE = 5e-4
_PASSAGES_A_STEP = 44
_NEIGHBOURS = 4  # passages that stay together, as each other's hard negatives
_IDLE_KEPT = 0.3  # runs of passages that answer nothing, for each one that does
_WITH_EARLIER = 0.4  # of the turns that need no history, the share that is shown it anyway
_WITH_NAME = 0.25
_WHOLE_TEXT_WEIGHT = 0.5  # of that loss, beside late interaction's
_FIRST_SCALE = 30.0
_LATER_SCALE = 40.0  # about what the first passes end with
_FIRST_THRESHOLD = 0.3
_FIRST_EARLIER_EMPHASIS = -1.0
# How much of each layer a token's vector starts with. The multilingual model's last layer serves its first token.
_FIRST_MIX = {False: (0.15, 0, 0, 0.15, 0.2, 0.3, 1), True: (1, 0, 0.5, 1, 1, 1, 0.5)}
_STANDARDISING_TEXTS = 120
_LEAST_SPREAD = 0.01  # a few dimensions of the English model are constant


@dataclass(frozen=True, slots=True)
class Step:
    """Passages of one document, and questions about it. `relevant` is (questions, passages); a row may be empty."""

    passages: Sequence[str]
    questions: Sequence[tuple[str, str]]
    relevant: NDArray[np.bool_]


class Scorer(nn.Module):
    """An encoder with what only training needs: the scale of its scores, and the score that means "no answer"."""

    def __init__(self, encoder: Encoder, pretrained: Backbone, scale: float) -> None:
        super().__init__()
        self.encoder = encoder
        self.backbone = pretrained
        self.scale = scale
        self.log_scale = nn.Parameter(torch.zeros(2))
        self.threshold = nn.Parameter(torch.tensor(_FIRST_THRESHOLD))

    def encode(self, texts: Sequence[Tokens]) -> tuple[Tensor, Tensor, Tensor]:
        """Vectors (texts, width), token vectors (texts, tokens, width), and weight logits, IMPOSSIBLE for no token."""
        rows: dict[int, tuple[Tensor, ...]] = {}
        for group in by_length(texts):
            outputs = self.encoder(*inputs(self.backbone, [texts[at] for at in group], self.threshold.device))
            for at, vector, tokens, weights in zip(group, *outputs, strict=True):
                worded = np.flatnonzero(texts[at].worded)
                rows[at] = vector, tokens[worded], weights[worded]
        vectors, tokens, weights = zip(*(rows[at] for at in range(len(texts))), strict=True)
        pad = nn.utils.rnn.pad_sequence
        return torch.stack(vectors), pad(list(tokens), True), pad(list(weights), True, IMPOSSIBLE)

    def scores(self, step: Step) -> tuple[Tensor, Tensor]:
        """(questions, passages) by late interaction, and by the vectors of whole texts."""
        passages, tokens, present = self.encode([passage_tokens(self.backbone, text) for text in step.passages])
        questions, asking, logits = self.encode([question_tokens(self.backbone, *pair) for pair in step.questions])
        # Only the signs of passages' tokens are stored. The gradient passes through as if they were exact.
        signs = tokens + (tokens.sign() / tokens.shape[-1] ** 0.5 - tokens).detach()
        real = logits > IMPOSSIBLE / 2
        cosines = torch.einsum("qd,ptd->qpt", asking[real], signs) + (present < IMPOSSIBLE / 2) * IMPOSSIBLE
        weighted = cosines.amax(2) * logits.softmax(1)[real][:, None]
        late = weighted.new_zeros(len(questions), len(passages)).index_add(0, real.nonzero()[:, 0], weighted)
        return late, questions @ passages.T

    def loss(self, step: Step) -> Tensor:
        late, whole = self.scores(step)
        relevant = torch.as_tensor(step.relevant, device=late.device)
        answered = relevant.any(1)
        late = torch.cat([late, self.threshold.expand(len(late), 1)], 1)
        scale = self.scale * (10 * self.log_scale).exp()
        total = _cross_entropy(scale[0] * late, torch.cat([relevant, ~answered[:, None]], 1))
        return total + _WHOLE_TEXT_WEIGHT * _cross_entropy(scale[1] / 1.5 * whole[answered], relevant[answered])


def train_encoder(
    sets: Sequence[LabelledSet], chinese: bool, passes: int, out: Path, start: Path | None = None
) -> None:
    """Train one language's encoder, and save it in its folder under `out`.

    It starts from the pretrained model and leaves the held-out documents alone. With `start`, it goes on from the
    encoder under that folder, on all documents. A language without labelled turns keeps the encoder that it had.
    """
    pretrained, name = backbone(LANGUAGES[chinese][0]), LANGUAGES[chinese][1]
    seed = int(bool(start))
    chance, steps = Random(seed), []
    labelled = [one for one in turns_by_document(sets, bool(start)) if one[0].chinese == chinese and one[1]]
    for _ in range(passes):
        planned = [step for split, turns in labelled for step in _steps(split, turns, chance)]
        steps += chance.sample(planned, len(planned))
    if not steps:
        shutil.copytree((start or SHIPPED) / name, out / name, dirs_exist_ok=True)
        return
    torch.manual_seed(seed)
    if start:
        scorer = Scorer(Encoder.load(pretrained.folder, start / name), pretrained, _LATER_SCALE)
    else:
        scorer = Scorer(Encoder(pretrained.folder, _ADAPTERS), pretrained, _FIRST_SCALE)
        texts = [passage_tokens(pretrained, step.passages[0]) for step in steps[:_STANDARDISING_TEXTS]]
        _standardise(scorer, texts, _FIRST_MIX[chinese])
    checkpoint, schedule = out / name / "checkpoint.pt", Schedule(len(steps), _LEARNING_RATE, seed)
    fit(scorer, in_order, lambda batch: scorer.loss(steps[int(batch["step"])]), schedule, checkpoint, "Encoder")
    scorer.encoder.save(out / name)
    checkpoint.unlink(missing_ok=True)


def turns_by_document(
    sets: Sequence[LabelledSet], held_out_too: bool = False
) -> Iterator[tuple[Split, list[LabelledTurn]]]:
    """Each document with the turns about it, less Chinese turns about English text, which the bridge serves."""
    for labelled in sets:
        turns = defaultdict(list)
        for turn in labelled.turns:
            if held_out_too or not turn.held_out:
                turns[turn.about].append(turn)
        for split in (Split(document) for document in labelled.documents if document.source in turns):
            yield split, [one for one in turns[split.document.source] if split.chinese or not is_chinese(one.asked[-1])]


def _steps(split: Split, turns: Sequence[LabelledTurn], chance: Random) -> Iterator[Step]:
    """One pass over a document: its passages dealt out in short runs, each question going where its answer is."""
    relevant = np.array([split.relevant(turn.gold) for turn in turns])
    starts = range(-chance.randrange(_NEIGHBOURS), len(split.spans), _NEIGHBOURS)
    runs = [list(range(max(start, 0), min(start + _NEIGHBOURS, len(split.spans)))) for start in starts]
    busy = [run for run in runs if relevant[:, run].any()]
    idle = [run for run in runs if not relevant[:, run].any()]
    runs = busy + chance.sample(idle, min(len(idle), round(_IDLE_KEPT * len(busy))))
    chance.shuffle(runs)
    count = max(round(len(runs) * _NEIGHBOURS / _PASSAGES_A_STEP), 1)
    hands = [[number for run in runs[hand::count] for number in run] for hand in range(count)]
    dealt: list[list[int]] = [[] for _ in hands]
    for row, turn in enumerate(turns):
        if fitting := [hand for hand in range(count) if turn.gold is None or relevant[row, hands[hand]].any()]:
            dealt[chance.choice(fitting)].append(row)
    for numbers, rows in zip(hands, dealt, strict=True):
        if (part := relevant[rows][:, numbers]).any():
            yield Step([split.texts[at] for at in numbers], [questions_of(turns[row], chance) for row in rows], part)


def questions_of(turn: LabelledTurn, chance: Random, with_earlier: float = _WITH_EARLIER) -> tuple[str, str]:
    """The question and the one before, as search may meet them: mostly without the document's name."""
    *before, question = turn.bare if turn.bare and chance.random() > _WITH_NAME else turn.asked
    return question, before[-1] if before and (turn.follows_up or chance.random() < with_earlier) else ""


@torch.no_grad()
def _standardise(scorer: Scorer, texts: Sequence[Tokens], mix: Sequence[float]) -> None:
    """Start the token vectors as a sum of layers, each brought to mean 0 and variance 1 on these texts."""
    encoder, samples = scorer.encoder, []
    for text in texts:
        words = torch.from_numpy(scorer.backbone.vectors(text.ids))[None]
        samples.append(torch.cat(encoder.states(words, torch.zeros_like(words), None)))
    states = torch.cat(samples, 1)
    encoder.mix.copy_(torch.tensor(mix)[:, None] / states.std(1).clamp(min=_LEAST_SPREAD) / sum(mix))
    encoder.centre.copy_((encoder.mix * states.mean(1)).sum(0))
    encoder.role_emphasis[TokenRole.EARLIER] = _FIRST_EARLIER_EMPHASIS


def _cross_entropy(logits: Tensor, right: Tensor) -> Tensor:
    """The mean loss for not putting all probability on the right columns, of which a row may have several."""
    return (logits.logsumexp(1) - logits.masked_fill(~right, IMPOSSIBLE).logsumexp(1)).mean()
