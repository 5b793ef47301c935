"""A whole training run: pre-train, fine-tune, train the pair scorer and the trees, and write the model's folder."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from rich.console import Console

from doc2dial.core.errors import InputError
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.extraction.models.chunks import BlockTokens
from doc2dial.extraction.structure.features import Description, describe
from doc2dial.extraction.structure.opinion import opinion_of
from doc2dial.extraction.structure.outline import content
from doc2dial.extraction.structure.segments import segmented
from doc2dial.training.loop import Schedule, fit
from doc2dial.training.structure import network
from doc2dial.training.structure.examples import StructureExample, balanced, examples_of
from doc2dial.training.structure.finetuning import draw_lessons, lesson_loss, lesson_of
from doc2dial.training.structure.forest import train_forest
from doc2dial.training.structure.network import Trainee
from doc2dial.training.structure.parents import choice_loss, choices_of, draw_choices
from doc2dial.training.structure.plan import CHECKPOINTS, StructurePlan
from doc2dial.training.structure.pretraining import Pretrainer, draw_texts, text_of

_NEW_RATE = 4e-3
_FURTHER_RATE = 5e-4
_FULL_RATE = 4e-5
_WEIGHT_DECAY = 0.1
_PRETRAINING_TOKENS = 512  # for each stretch of a batch
_PAIR_STEPS = 0.5  # for each step of fine-tuning
_SAMPLED = 7  # one row in so many sets the features' scale


def train_structure(folders: Sequence[Sequence[LabelledDocument]], out: Path, plan: StructurePlan) -> int:
    """Write the model to `out`, and return how many documents had headings to learn. All serve for pre-training.

    A broken run goes on where it stopped.
    """
    documents = list(chain(*folders))
    examples = [example for example in examples_of(documents, plan.seed) if example.sections]
    if not examples and (plan.steps or plan.trees):
        raise InputError(
            "No document has headings that could be found on its pages. Check the labels' text and pages; "
            "or, only to pre-train, give --steps 0 --no-trees."
        )
    examples = balanced(examples, [len(folder) for folder in folders])
    sources = {example.source for example in examples}
    rest = (document.reading for source, document in enumerate(documents) if source not in sources)
    others = [describe(blocks, reading.pages) for reading in rest if (blocks := segmented(content(reading.blocks)))]
    (out / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
    trainee = train_networks(examples, others, out / CHECKPOINTS, plan)
    if plan.trees:
        with Console(stderr=True).status("Boosting trees"):
            train_forest(examples, plan.seed, plan.origin if trainee.config.trees else None, out)
    network.save(trainee._replace(config=replace(trainee.config, trees=plan.trees)), out)
    shutil.rmtree(out / CHECKPOINTS)
    return len(sources)


def train_networks(
    examples: Sequence[StructureExample], others: Sequence[Description], checkpoints: Path, plan: StructurePlan
) -> Trainee:
    descriptions = [*(example.description for example in examples), *others]
    torch.manual_seed(plan.seed)
    trainee = _trainee([*{e.source: e.description for e in examples}.values(), *others], plan)
    config, model = trainee.config, trainee.network
    tokens = [trainee.read(description) for description in descriptions]
    if tokens:
        model.typography.calibrate(torch.as_tensor(np.vstack([each.features[::_SAMPLED] for each in tokens])))
    small = network.is_compact(config)
    rate = plan.learning_rate or (_FULL_RATE if not small else _FURTHER_RATE if plan.origin else _NEW_RATE)
    schedule = Schedule(plan.steps, rate, plan.seed, _WEIGHT_DECAY, half=not small)
    if plan.pretrain_steps and descriptions:
        texts = [text_of(*both) for both in zip(descriptions, tokens, strict=True)]
        chunks = plan.batch * _PRETRAINING_TOKENS // config.chunk_tokens
        draw, pretrainer = partial(draw_texts, texts, config, max(chunks, 1)), Pretrainer(model)
        early = replace(schedule, steps=plan.pretrain_steps)
        fit(pretrainer, draw, pretrainer, early, checkpoints / "pretraining.pt", "Pre-training")
    if plan.steps:
        lessons = [lesson_of(*both) for both in zip(examples, tokens, strict=False)]
        # With its root and its padding, a stretch fills two of the decoder's windows.
        draw = partial(draw_lessons, lessons, config, plan.batch, 3 * config.window // 2 - 1)
        fit(model, draw, partial(lesson_loss, model), schedule, checkpoints / "finetuning.pt", "Fine-tuning")
        _train_pair_scorer(trainee, examples, tokens[: len(examples)], checkpoints / "parents.pt", plan)
    return trainee


def _train_pair_scorer(
    trainee: Trainee,
    examples: Sequence[StructureExample],
    tokens: Sequence[BlockTokens],
    checkpoint: Path,
    plan: StructurePlan,
) -> None:
    with Console(stderr=True).status("Finding candidate parents"):
        odds = [opinion_of(each, trainee.run, trainee.config).heading for each in tokens]
        choices, scorer = choices_of(examples, odds, plan.seed), trainee.pair_scorer
    is_new = scorer.reader.calibrate(torch.as_tensor(choices.features[::_SAMPLED]))
    steps, rate = max(1, round(plan.steps * _PAIR_STEPS)), _NEW_RATE if is_new else _FURTHER_RATE
    schedule = Schedule(steps, rate, plan.seed, _WEIGHT_DECAY, half=False)
    fit(scorer, partial(draw_choices, choices), partial(choice_loss, scorer), schedule, checkpoint, "Parents")


def _trainee(descriptions: Sequence[Description], plan: StructurePlan) -> Trainee:
    if plan.origin:
        return network.load(plan.origin)
    changes = {"block_positions": plan.block_positions} | ({} if plan.layout else {"layout_step": None})
    if plan.backbone:
        return network.full(plan.backbone, **changes)
    return network.compact(descriptions, plan.words, **changes)
