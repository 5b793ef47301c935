"""DHFormer (Xing et al., 2024): LayoutBERT over chunks of whole blocks, then a sparse decoder over the blocks."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from doc2dial.extraction.models.config import ModelConfig
from doc2dial.extraction.models.layout_bert import LayoutBert, zeroed
from doc2dial.extraction.models.tagging import HIERARCHY, SECTIONS

_MASKED = -1e4
_LONGEST_WAVE = 10_000
_FEATURES_HIDDEN = 0.15
_LEAST_SPREAD = 0.2
_PAIR_WIDTH = 96


class FeatureReader(nn.Module):
    """Two layers over measured features, which are first brought to one scale. Training hides some at random."""

    centre: Tensor
    spread: Tensor

    def __init__(self, features: int, hidden: int, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.layers = nn.Sequential(
            nn.Dropout(_FEATURES_HIDDEN), nn.Linear(features, hidden), nn.ReLU(), nn.Linear(hidden, width)
        )

    def calibrate(self, features: Tensor) -> bool:
        """Take the scale from a sample [rows, features], unless that was done before. Return whether it was new."""
        if is_new := not self.centre.any():
            self.centre[:], self.spread[:] = features.mean(0), features.std(0, correction=0) + _LEAST_SPREAD
        return is_new

    def forward(self, features: Tensor) -> Tensor:
        read: Tensor = self.layers((features - self.centre) / self.spread)
        return read


class PairScorer(nn.Module):
    """The part of the parent head that compares a heading with a candidate parent by their measured features."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.reader, self.score = FeatureReader(features, 2 * _PAIR_WIDTH, _PAIR_WIDTH), nn.Linear(_PAIR_WIDTH, 1)

    def forward(self, features: Tensor) -> Tensor:
        """[pairs, features] -> [pairs, 1], logits"""
        scores: Tensor = self.score(self.reader(features).relu())
        return scores


class BlockPositions(nn.Module):
    """Page embeddings (a sinusoid of the page's number) and inner-layout embeddings (a token's place in its block)."""

    frequencies: Tensor

    def __init__(self, width: int, length: int) -> None:
        super().__init__()
        self.page = zeroed(nn.Linear(width, width, bias=False))
        self.inner = zeroed(nn.Embedding(length, width))
        self.register_buffer("frequencies", _LONGEST_WAVE ** -(torch.arange(0, width, 2) / width), persistent=False)

    def of_pages(self, pages: Tensor) -> Tensor:
        angles = pages[..., None] * self.frequencies
        embedded: Tensor = self.page(torch.cat([angles.sin(), angles.cos()], -1))
        return embedded


class ShiftedSparseAttention(nn.Module):
    """A transformer layer that attends within windows. Half the heads' windows are shifted by half a window."""

    distances: Tensor

    def __init__(self, width: int, heads: int, window: int) -> None:
        super().__init__()
        self.heads, self.window = heads, window
        self.norm, self.project, self.merge = nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        slopes = 2.0 ** -torch.arange(heads // 2).mul(3).repeat(2)
        self.nearness = nn.Parameter(-slopes[:, None] * torch.arange(1 - window, window).abs())
        places = torch.arange(window)
        self.register_buffer("distances", places[None] - places[:, None] + window - 1, persistent=False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """states [windows, window, width]; mask [windows, window], 0 for the padding that ends each document."""
        plain, moved = self.project(self.norm(states)).chunk(2, -1)
        bias, half = self.nearness[:, self.distances].chunk(2), self.window // 2
        shifted = self._attend(self._roll(moved, half), self._roll(mask[..., None], half)[..., 0], bias[1])
        states = states + self.merge(torch.cat([self._attend(plain, mask, bias[0]), self._roll(shifted, -half)], -1))
        result: Tensor = states + self.feed(states)
        return result

    def _attend(self, projected: Tensor, mask: Tensor, bias: Tensor) -> Tensor:
        query, key, value = torch.unflatten(projected, -1, (3, self.heads // 2, -1)).permute(2, 0, 3, 1, 4).unbind(0)
        scores = query @ key.mT / math.sqrt(query.shape[-1]) + bias + _MASKED * (1 - mask[:, None, None])
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)

    @staticmethod
    def _roll(windows: Tensor, by: int) -> Tensor:
        """Every block moved `by` places towards the start, across windows."""
        flat = windows.flatten(0, 1)
        return torch.cat([flat[by:], flat[:by]]).view(windows.shape)


class PeerPooling(nn.Module):
    """Context from the whole document: each block is told the mean state of the blocks like it, however far off."""

    def __init__(self, width: int, groups: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.feed = nn.Sequential(nn.Linear((1 + groups) * width, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, states: Tensor, peers: Tensor) -> Tensor:
        """states [windows, window, width]; peers [windows, window, groups], the slot of each group's first block."""
        own = self.norm(states).flatten(0, 1).float()
        counted, seen = torch.cat([own, torch.ones_like(own[:, :1])], 1), [own]
        for group in peers.flatten(0, 1).unbind(1):
            sums = torch.zeros_like(counted).scatter_add(0, group[:, None].expand_as(counted), counted)
            sums = functional.embedding(group, sums)
            seen.append(sums[:, :-1] / sums[:, -1:])
        result: Tensor = states + self.feed(torch.cat(seen, 1)).view(states.shape)
        return result


class DHFormer(nn.Module):
    """Tags for tokens by both of LIE's schemes, and for blocks the two sides of the bilinear parent head."""

    def __init__(self, config: ModelConfig, backbone: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = LayoutBert(backbone, config.token_features, config.layout_step)
        backbone.get_input_embeddings().requires_grad_(not config.frozen_words)
        tokens, width = self.encoder.width, config.decoder_width
        self.positions = BlockPositions(tokens, config.chunk_tokens) if config.block_positions else None
        self.pool = nn.Linear(tokens, width)
        self.typography = FeatureReader(config.block_features, 2 * width, width)
        self.root = nn.Parameter(torch.zeros(width))
        self.decoder = nn.ModuleList(
            ShiftedSparseAttention(width, config.decoder_heads, config.window) for _ in range(config.decoder_layers)
        )
        self.pooling = nn.ModuleList(PeerPooling(width, config.peer_groups) for _ in range(config.decoder_layers))
        self.norm = nn.LayerNorm(width)
        self.as_child, self.as_parent = (nn.Linear(width, config.parent_rank) for _ in range(2))
        self.context = nn.Linear(width, tokens)
        self.hierarchy, self.sections = (nn.Linear(tokens, len(scheme.tags)) for scheme in (HIERARCHY, SECTIONS))

    def encode(self, ids: Tensor, boxes: Tensor, looks: Tensor, inner: Tensor, owners: Tensor, pages: Tensor) -> Tensor:
        """The tokens' states [chunks, length, width], with attention inside each chunk."""
        added = None
        if self.positions is not None:
            added = functional.embedding(owners, self.positions.of_pages(pages.flatten())) + self.positions.inner(inner)
        states: Tensor = self.encoder(ids, (owners > 0).long(), boxes, looks, added)
        return states

    def forward(
        self,
        ids: Tensor,
        boxes: Tensor,
        looks: Tensor,
        inner: Tensor,
        owners: Tensor,
        pages: Tensor,
        firsts: Tensor,
        features: Tensor,
        peers: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The inputs are those of `chunks.pack`. Tags come for each token, and the rest for each slot of the windows.

        The score of block j as the parent of block i is `as_child[i] @ as_parent[j]`: a bilinear form in two factors.
        """
        tokens = self.encode(ids, boxes, looks, inner, owners, pages)
        blocks = self.pool(functional.embedding(firsts.clamp(min=0), tokens.flatten(0, 1))) + self.typography(features)
        blocks = torch.where((firsts < 0)[..., None], self.root, blocks)
        mask = ((firsts < 0) | (pages > 0)).float()
        for layer, pooling in zip(self.decoder, self.pooling, strict=True):
            blocks = pooling(layer(blocks, mask), peers)
        blocks = self.norm(blocks).flatten(0, 1)
        tokens = functional.relu(tokens + functional.embedding(owners, self.context(blocks)))
        return self.hierarchy(tokens), self.sections(tokens), self.as_child(blocks), self.as_parent(blocks)
