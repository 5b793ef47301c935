"""The three tasks that a transformer is trained for: to encode a text, to score a pair, and to mark a span."""

from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from doc2dial.retrieval.models.inputs import ReaderMark, TokenRole
from doc2dial.retrieval.models.transformer import Adapters, Transformer

_PAIR_WIDTH = 32
_LENGTH_BANDS = 20
_BANDS_PER_DOUBLING = 2
_SERVING_FIRST_TOKEN = 3  # a cross-encoder's last layers were trained for its first token alone


class Encoder(Transformer):
    """A vector for a whole text, and one for each token, for late interaction as in ColBERT.

    A token's vector is a learned mix of the layers. A query's tokens also get a weight: how much each one matters.
    """

    def __init__(self, folder: Path, adapters: Adapters) -> None:
        super().__init__(folder, adapters)
        self.roles = nn.Parameter(torch.zeros(len(TokenRole), self.width))
        self.mix = nn.Parameter(torch.zeros(len(self.layers) + 1, self.width))
        self.centre = nn.Parameter(torch.zeros(self.width))
        self.emphasis = nn.Linear(3 * self.width, 1)
        self.role_emphasis = nn.Parameter(torch.zeros(len(TokenRole)))
        nn.init.zeros_(self.emphasis.weight)
        self._first_token_pooled = b'"pooling_mode_cls_token":true' in b"".join(
            (folder / "1_Pooling" / "config.json").read_bytes().split()
        )

    def forward(self, words: Tensor, marks: Tensor, padding: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """words: (batch, tokens, width); marks: (batch, tokens, roles); padding: (batch, tokens).

        Returns unit vectors, (batch, width) and (batch, tokens, width), and the logits of the weights, (batch, tokens).
        """
        states = self.states(words, marks @ self.roles, padding)
        last = states[-1] if padding is None else states[-1] * ~padding[..., None]
        pooled = last[:, 0] if self._first_token_pooled else last.sum(1)
        tokens = sum((one * mix for one, mix in zip(states, self.mix, strict=True)), -self.centre)
        seen = torch.cat([states[0], states[len(states) // 2], states[-1]], -1)
        weights = self.emphasis(seen)[..., 0] + (marks * self.role_emphasis).sum(-1)
        return functional.normalize(pooled, dim=-1), functional.normalize(tokens, dim=-1), weights


class CrossEncoder(Transformer):
    """Reads a question and a passage together, and gives the logit that the passage answers."""

    def __init__(self, folder: Path, adapters: Adapters) -> None:
        super().__init__(folder, adapters)
        self.roles = nn.Parameter(torch.zeros(len(TokenRole), self.width))
        self.score = _classifier(folder, self.width)

    def forward(self, words: Tensor, marks: Tensor, padding: Tensor | None = None) -> Tensor:
        """words: (batch, tokens, width); marks: (batch, tokens, roles); padding: (batch, tokens). Returns (batch)."""
        logits: Tensor = self.score(self.states(words, marks @ self.roles, padding)[-1][:, 0])[:, 0].float()
        return logits


class Reader(Transformer):
    """Scores every span of a text as the answer to a question, and whether the text answers at all."""

    def __init__(self, folder: Path, adapters: Adapters) -> None:
        super().__init__(folder, adapters)
        width = self.width
        self.score = _classifier(folder, width)
        self.marks = nn.Parameter(torch.zeros(len(ReaderMark), width))
        self.ends = nn.Sequential(
            nn.Linear(2 * width, width // 2), nn.GELU(), nn.Linear(width // 2, 2 + 2 * _PAIR_WIDTH)
        )
        self.lengths = nn.Linear(width, _LENGTH_BANDS)

    def forward(self, words: Tensor, marks: Tensor, padding: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """words: (batch, tokens, width); marks: (batch, tokens, marks); padding: (batch, tokens).

        Returns logits: (batch, first token, last token) for spans, and (batch) for being answerable.
        """
        layers = self.states(words, marks @ self.marks, padding)
        states, below_top = layers[-1], layers[max(len(layers) - 1 - _SERVING_FIRST_TOKEN, 0)]
        ends = self.ends(torch.cat([states, below_top], -1)).float()
        opens, closes = ends[..., :1], ends[..., 1:2]
        left, right = ends[..., 2 : 2 + _PAIR_WIDTH], ends[..., 2 + _PAIR_WIDTH :]
        places = torch.arange(words.shape[1])
        lengths = (places[None] - places[:, None]).clamp(min=0) + 1.0
        bands = (lengths.log2() * _BANDS_PER_DOUBLING + 0.01).long()
        spans = opens + closes.transpose(1, 2) + left @ right.transpose(1, 2) / _PAIR_WIDTH**0.5
        return spans + self.lengths(states[:, 0]).float()[:, bands], self.score(states[:, 0])[:, 0].float()


def _classifier(folder: Path, width: int) -> nn.Sequential:
    """The head of transformers' `XLMRobertaForSequenceClassification`, with its pretrained weights."""
    head = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))
    names = {"0": "classifier.dense", "2": "classifier.out_proj"}
    with safe_open(folder / "model.safetensors", "pt") as file:
        head.load_state_dict(
            {
                f"{ours}.{kind}": file.get_tensor(f"{theirs}.{kind}")
                for ours, theirs in names.items()
                for kind in ("weight", "bias")
            }
        )
    return head
