"""LIE's pre-training, which needs no labels: masked layout-language modelling and potential heading selection."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from doc2dial.extraction.models.chunks import TOKEN_INPUTS, Array, BlockTokens, pack
from doc2dial.extraction.models.config import ModelConfig
from doc2dial.extraction.models.dhformer import DHFormer
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.heuristic import heuristic_outline
from doc2dial.training.loop import Batch

_MASKED_TOKENS = _SELECTING_CHUNKS = 0.15
_FEWEST_FRAGMENTS = 2


class Text(NamedTuple):
    """A document's tokens, and for each block how many after its marker are a potential heading."""

    tokens: BlockTokens
    potential: Array


def text_of(description: Description, tokens: BlockTokens) -> Text:
    potential = np.zeros(len(tokens.pages), np.int64)
    for block, end, *_ in heuristic_outline(description.blocks).headings:
        potential[block] = (tokens.ends[tokens.starts[block] + 1 : tokens.starts[block + 1]] <= end).sum()
    return Text(tokens, potential)


class Pretrainer(nn.Module):
    """The model with the two heads that only pre-training uses. Words are predicted with the input embeddings."""

    def __init__(self, model: DHFormer) -> None:
        super().__init__()
        width = model.encoder.width
        self.model = model
        self.word = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))
        self.word_bias = nn.Parameter(torch.zeros(model.encoder.backbone.config.vocab_size))
        self.select = nn.Linear(width, width)

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        states = self.model.encode(*(batch[name] for name in (*TOKEN_INPUTS, "pages"))).flatten(0, 1)
        table = self.model.encoder.backbone.get_input_embeddings().weight
        words = functional.linear(self.word(states[batch["masked"]]), table, self.word_bias)  # type: ignore[arg-type]
        scores = self.select(states[batch["gaps"]]) @ states[batch["fragments"]].T / states.shape[-1] ** 0.5
        chunks = batch["gaps"] // batch["ids"].shape[1]
        scores = scores.float().masked_fill(chunks[:, None] != chunks, -torch.inf)
        selection = -scores.log_softmax(-1).diagonal().sum() / max(len(chunks), 1)
        recall = functional.cross_entropy(words.float(), batch["words"], reduction="sum") / max(len(words), 1)
        return torch.add(selection, recall)


def draw_texts(texts: Sequence[Text], config: ModelConfig, chunks: int, random: np.random.Generator) -> Batch:
    """Chunks with some words masked. In some, potential headings are masked and spliced on at the end, scrambled."""
    sizes = np.sqrt([len(text.potential) for text in texts])
    pieces: list[BlockTokens] = []
    choices: list[Array] = []
    for index in random.choice(len(texts), chunks, p=sizes / sizes.sum()):
        piece, choice = _chunk(texts[index], random.random() < _SELECTING_CHUNKS, config, random)
        choices += [np.array(pair) + len(pieces) * config.chunk_tokens for pair in choice]
        pieces.append(piece)
    inputs = pack(pieces, config.chunk_tokens, window=1).inputs
    ids = inputs["ids"]
    masked = np.flatnonzero(
        (random.random(ids.shape) < _MASKED_TOKENS) & (inputs["inner"] > 0) & (ids != config.mask_id)
    )
    words = ids.flat[masked]
    ids.flat[masked] = config.mask_id
    gaps, fragments = np.array(choices, np.int64).reshape(-1, 2).T.copy()
    return {**inputs, "masked": masked, "words": words, "gaps": gaps, "fragments": fragments}


def _chunk(
    text: Text, selecting: bool, config: ModelConfig, random: np.random.Generator
) -> tuple[BlockTokens, list[tuple[int, int]]]:
    """One chunk, and for each potential heading taken out the positions of its gap and of its fragment."""
    potential = text.potential * selecting
    start = random.choice(np.flatnonzero(potential)) if potential.any() else random.integers(len(potential))
    stop = start + config.chunk_tokens
    needs = np.diff(text.tokens.starts[start : stop + 1]) + potential[start:stop] + (potential[start:stop] > 0)
    blocks = start + np.arange(max(1, int(np.searchsorted(np.cumsum(needs), config.chunk_tokens, "right"))))
    taken = random.permutation(np.flatnonzero(potential[blocks]))
    if len(taken) < _FEWEST_FRAGMENTS:
        return text.tokens.of(blocks), []
    whole = text.tokens.of(blocks)
    fragments = [np.arange(potential[blocks[block]] + 1) + whole.starts[block] for block in taken]
    rows = np.concatenate(fragments)
    ids = np.append(whole.ids, whole.ids[rows])
    ids[np.setdiff1d(rows, whole.starts)] = config.mask_id
    starts = np.append(whole.starts, len(whole.ids) + np.cumsum([len(fragment) for fragment in fragments]))
    # The gap keeps its layout. The fragment has none, or that would give its place away.
    boxes, looks, ends = (np.concatenate([column, np.zeros_like(column[rows])]) for column in whole[1:4])
    pages, features, peers = (np.concatenate([column, np.zeros_like(column[taken])]) for column in whole[5:])
    choices = list(zip(whole.starts[taken].tolist(), starts[len(blocks) : -1].tolist(), strict=True))
    return BlockTokens(ids, boxes, looks, ends, starts, pages, features, peers), choices
