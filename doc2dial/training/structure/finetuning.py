"""What DHFormer learns from labels: both of LIE's tagging schemes, and each block's parent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from doc2dial.extraction.models.chunks import BLOCK_INPUTS, TOKEN_INPUTS, Array, BlockTokens, pack, spread
from doc2dial.extraction.models.config import ModelConfig
from doc2dial.extraction.models.dhformer import DHFormer
from doc2dial.extraction.models.tagging import HIERARCHY, SECTIONS, Tagged
from doc2dial.extraction.structure.outline import ROOT
from doc2dial.training.loop import Batch
from doc2dial.training.structure.examples import StructureExample

_DEEPEST = 8
_CLOSED = -2
_MARKER_WEIGHT = 4.0
_BODY_PARENT_WEIGHT = 0.05
_WORDS_HIDDEN = 0.15


class Lesson(NamedTuple):
    """By token: its tag in each scheme, and how far these count.

    By block: the headings open before it, from `ROOT` down; the place there of its parent; and how far that counts.
    """

    tokens: BlockTokens
    hierarchy: Array
    sections: Array
    trust: Array
    open: Array
    place: Array
    place_trust: Array
    weight: float


def lesson_of(example: StructureExample, tokens: BlockTokens) -> Lesson:
    starts, count = tokens.starts.tolist(), len(tokens.pages)
    headings = {heading.block: heading for heading in example.headings}
    levels, parts = [], []
    paths, places = np.full((count, _DEEPEST), _CLOSED), np.zeros(count, np.int64)
    path, body = [ROOT], 0
    for block in range(count):
        paths[block, : len(path)], places[block] = path, len(path) - 1
        if heading := headings.get(block):
            first = starts[block]
            last = max(first + 1, first + int((tokens.ends[first + 1 : starts[block + 1]] <= heading.end).sum()))
            last = min(last, starts[block + 1] - 1)
            levels.append(Tagged(HIERARCHY.labels[min(heading.level, 3)], first, last))
            parts += [Tagged("B", body, first - 1)] * (body < first) + [Tagged("H", first, last)]
            body = last + 1
            places[block] = max(min(heading.level, len(path), _DEEPEST - 1) - 1, 0)
            path[places[block] + 1 :] = [block] * (heading.level > 0)
    parts += [Tagged("B", body, starts[-1] - 1)] * (body < starts[-1])
    trust = np.repeat(example.trust, np.diff(starts))
    trust[starts[:-1]] *= _MARKER_WEIGHT
    place_trust = np.array([1 if block in headings else _BODY_PARENT_WEIGHT for block in range(count)])
    tags = HIERARCHY.encode(levels, starts[-1]), SECTIONS.encode(parts, starts[-1])
    return Lesson(tokens, *tags, trust, paths, places, place_trust, example.weight)


def draw_lessons(
    lessons: Sequence[Lesson], config: ModelConfig, stretches: int, blocks: int, random: np.random.Generator
) -> Batch:
    """Stretches of this many blocks, each led by the headings that are open where it starts."""
    chances = np.array([lesson.weight * max(1, len(lesson.place) / blocks) ** 0.75 for lesson in lessons])
    drawn = [lessons[index] for index in random.choice(len(lessons), stretches, p=chances / chances.sum())]
    picks = [_stretch(lesson, blocks, random) for lesson in drawn]
    packed = pack(
        [lesson.tokens.of(pick) for lesson, pick in zip(drawn, picks, strict=True)], config.chunk_tokens, config.window
    )
    batch, rows = dict(packed.inputs), [lesson.tokens.rows(pick) for lesson, pick in zip(drawn, picks, strict=True)]
    for field in ("hierarchy", "sections", "trust"):
        values = np.concatenate([getattr(lesson, field)[row] for lesson, row in zip(drawn, rows, strict=True)])
        batch[field] = spread(values, packed.tokens, batch["ids"].shape)
    for field in ("place", "place_trust"):
        batch[field] = np.concatenate([getattr(lesson, field)[pick] for lesson, pick in zip(drawn, picks, strict=True)])
    paths = [(lesson.open[pick], pick, root) for lesson, pick, root in zip(drawn, picks, packed.roots, strict=True)]
    batch["open"] = np.vstack(
        [np.where(p == _CLOSED, -1, root + np.searchsorted(pick, p, "right")) for p, pick, root in paths]
    )
    batch["blocks"] = packed.blocks
    hidden = (random.random(batch["ids"].shape) < _WORDS_HIDDEN) & (batch["inner"] > 0)
    batch["ids"] = np.where(hidden, config.mask_id, batch["ids"])
    return batch


def _stretch(lesson: Lesson, blocks: int, random: np.random.Generator) -> Array:
    count, length = len(lesson.place), blocks - _DEEPEST // 2
    start = int(np.clip(random.integers(-length // 2, max(count - length // 2, 1)), 0, max(count - length, 0)))
    above = lesson.open[start][lesson.open[start] >= 0]
    return np.concatenate([above, np.arange(start, min(start + blocks - len(above), count))])


def lesson_loss(model: DHFormer, batch: dict[str, Tensor]) -> Tensor:
    hierarchy, sections, as_child, as_parent = model(*(batch[name] for name in (*TOKEN_INPUTS, *BLOCK_INPUTS)))
    tagging = sum(
        functional.cross_entropy(logits.flatten(0, 1).float(), batch[name].flatten(), reduction="none")
        for logits, name in ((hierarchy, "hierarchy"), (sections, "sections"))
    )
    scores = (functional.embedding(batch["open"].clamp(min=0), as_parent) * as_child[batch["blocks"], None]).sum(-1)
    parents = functional.cross_entropy(
        scores.float().masked_fill(batch["open"] < 0, -torch.inf), batch["place"], reduction="none"
    )
    total = (tagging * batch["trust"].flatten()).sum() + _MARKER_WEIGHT * (parents * batch["place_trust"]).sum()
    return total / len(batch["blocks"])
