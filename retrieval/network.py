"""The cross-encoder as a torch module, with the adapters and heads that make it a reader.

Word vectors are looked up outside it (see `backbone.py`), so its ONNX export holds a fifth of the download.
"""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from doc2dial.core.errors import ModelError
from doc2dial.retrieval.backbone import Shape
from doc2dial.retrieval.prompts import Mark

IMPOSSIBLE = -1e4
_FIRST_POSITION = 2  # RoBERTa keeps two rows for padding
_PAIR_WIDTH = 32
_LENGTH_BANDS, _BANDS_PER_DOUBLING = 20, 2
_ADAPTED = ("project", "attended", "widen", "narrow")
_LAYER_NAMES = {
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.hidden_size
        self.heads = shape.num_attention_heads
        self.scale = (width // self.heads) ** -0.5
        self.project: nn.Module = nn.Linear(width, 3 * width)
        self.attended: nn.Module = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, shape.layer_norm_eps)
        self.widen: nn.Module = nn.Linear(width, shape.intermediate_size)
        self.narrow: nn.Module = nn.Linear(shape.intermediate_size, width)
        self.norm = nn.LayerNorm(width, shape.layer_norm_eps)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """states: (batch, tokens, width); mask: (batch, 1, 1, tokens), added to the attention's logits."""
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in self.project(states).chunk(3, -1)
        )
        # On a CPU this trains several times faster than torch's fused attention.
        scores = (query * self.scale) @ key.transpose(2, 3)
        mixed = ((scores if mask is None else scores + mask).softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = self.attention_norm(states + self.attended(mixed))
        result: Tensor = self.norm(states + self.narrow(functional.gelu(self.widen(states))))
        return result


class Judge(nn.Module):
    """An XLM-RoBERTa cross-encoder: how well a text answers a question."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.hidden_size
        self.positions = nn.Parameter(torch.empty(shape.max_position_embeddings - _FIRST_POSITION, width))
        self.norm = nn.LayerNorm(width, shape.layer_norm_eps)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.num_hidden_layers))
        self.score = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))

    @classmethod
    def load(cls, folder: Path) -> "Judge":
        """From the files of transformers' `XLMRobertaForSequenceClassification`."""
        shape = Shape.of(folder)
        judge = cls(shape)
        names = {
            "norm": "roberta.embeddings.LayerNorm",
            "score.0": "classifier.dense",
            "score.2": "classifier.out_proj",
        }
        with safe_open(folder / "model.safetensors", "pt") as file:
            state = {
                "positions": file.get_tensor("roberta.embeddings.position_embeddings.weight")[_FIRST_POSITION:]
                + file.get_tensor("roberta.embeddings.token_type_embeddings.weight")[0]
            }
            for kind in ("weight", "bias"):
                for number in range(shape.num_hidden_layers):
                    layer = f"roberta.encoder.layer.{number}"
                    names |= {f"layers.{number}.{ours}": f"{layer}.{theirs}" for ours, theirs in _LAYER_NAMES.items()}
                    parts = [f"{layer}.attention.self.{part}.{kind}" for part in ("query", "key", "value")]
                    state[f"layers.{number}.project.{kind}"] = torch.cat([file.get_tensor(part) for part in parts])
                state |= {f"{ours}.{kind}": file.get_tensor(f"{theirs}.{kind}") for ours, theirs in names.items()}
        judge.load_state_dict(state)
        return judge.eval()

    def embed(self, words: Tensor) -> Tensor:
        states: Tensor = self.norm(words + self.positions[: words.shape[1]])
        return states

    def forward(self, words: Tensor) -> Tensor:
        """words: (batch, tokens, width). Returns a logit for each of the batch."""
        states = self.embed(words)
        for layer in self.layers:
            states = layer(states, None)
        relevance: Tensor = self.score(states[:, 0])[:, 0]
        return relevance


class Adapted(nn.Module):
    """A frozen linear map with a trained change of low rank (LoRA)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(frozen.in_features, rank) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        changed: Tensor = torch.addmm(self.frozen(rows), rows @ self.down, self.up)
        return changed.view(*states.shape[:-1], -1)

    def merged(self) -> nn.Linear:
        self.frozen.weight.data += (self.down @ self.up).T.detach()
        return self.frozen


@dataclass(frozen=True, slots=True)
class ReaderConfig:
    frozen_layers: int = 3
    rank: int = 32


class Reader(nn.Module):
    """The judge with adapters on its upper layers. It scores every span, and whether the text answers at all."""

    def __init__(self, judge: Judge, config: ReaderConfig) -> None:
        super().__init__()
        self.config, self.judge = config, judge.requires_grad_(False)
        judge.score.requires_grad_(True)
        for layer in judge.layers[config.frozen_layers :]:
            for name in _ADAPTED:
                setattr(layer, name, Adapted(getattr(layer, name), config.rank))
        width = judge.positions.shape[1]
        self.marks = nn.Parameter(torch.zeros(len(Mark), width))
        self.ends = nn.Sequential(
            nn.Linear(2 * width, width // 2), nn.GELU(), nn.Linear(width // 2, 2 + 2 * _PAIR_WIDTH)
        )
        self.lengths = nn.Linear(width, _LENGTH_BANDS)

    def forward(self, words: Tensor, marks: Tensor, padding: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """words: (batch, tokens, width); marks: (batch, tokens, marks); padding: (batch, tokens).

        Returns logits: (batch, first token, last token) for spans, and (batch) for being answerable.
        """
        states = self.judge.embed(words).to(words.dtype)
        mask = None if padding is None else padding[:, None, None].to(words.dtype) * IMPOSSIBLE
        below_top = states
        for number, layer in enumerate(self.judge.layers):
            if number == self.config.frozen_layers:
                states = states + (marks @ self.marks).to(states.dtype)
            if number == max(len(self.judge.layers) - 3, 0):
                below_top = states  # the judge's last layers were trained to serve its first token alone
            states = layer(states, mask)
        ends = self.ends(torch.cat([states, below_top], -1)).float()
        opens, closes = ends[..., :1], ends[..., 1:2]
        left, right = ends[..., 2 : 2 + _PAIR_WIDTH], ends[..., 2 + _PAIR_WIDTH :]
        places = torch.arange(words.shape[1])
        lengths = (places[None] - places[:, None]).clamp(min=0) + 1.0
        bands = (lengths.log2() * _BANDS_PER_DOUBLING + 0.01).long()
        spans = opens + closes.transpose(1, 2) + left @ right.transpose(1, 2) / _PAIR_WIDTH**0.5
        return spans + self.lengths(states[:, 0]).float()[:, bands], self.judge.score(states[:, 0])[:, 0].float()

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_bytes(msgspec.json.encode(self.config))
        save_file({name: value.detach().half() for name, value in self.trained().items()}, folder / "model.safetensors")

    @classmethod
    def load(cls, judge: Judge, folder: Path) -> "Reader":
        try:
            reader = cls(judge, msgspec.json.decode((folder / "config.json").read_bytes(), type=ReaderConfig))
            trained = reader.trained()
            frozen = {name: value for name, value in reader.state_dict().items() if name not in trained}
            reader.load_state_dict(frozen | load_file(folder / "model.safetensors"))
        except (OSError, msgspec.DecodeError, SafetensorError, RuntimeError) as error:
            raise ModelError(f"{folder} holds no reader. Give a folder that `doc2dial train reader` wrote.") from error
        return reader.eval()

    def merge(self) -> "Reader":
        """Fold the adapters into the layers, after which it is as fast as the judge and cannot be trained."""
        for layer in self.judge.layers[self.config.frozen_layers :]:
            for name in _ADAPTED:
                setattr(layer, name, getattr(layer, name).merged())
        return self
