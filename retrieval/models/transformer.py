"""A BERT or XLM-RoBERTa encoder as a torch module, and the low-rank adapters by which we train one.

Word vectors are looked up outside it (see `backbone.py`), so its ONNX export holds a fraction of the download.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from doc2dial.core.errors import ModelError

IMPOSSIBLE = -1e4
_ROBERTA_FIRST_POSITION = 2  # it keeps two rows for padding
_ADAPTED = ("project", "attended", "widen", "narrow")
_LAYER_NAMES = {
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


@dataclass(frozen=True, slots=True)
class BackboneConfig:
    """What is needed of a transformers `config.json`."""

    model_type: str
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    layer_norm_eps: float


@dataclass(frozen=True, slots=True)
class Adapters:
    """Each layer above the frozen ones gets adapters of this rank."""

    frozen_layers: int = 3
    rank: int = 32


class Layer(nn.Module):
    def __init__(self, shape: BackboneConfig) -> None:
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


class Transformer(nn.Module):
    """The pretrained layers in a transformers folder, frozen, with adapters. Subclasses add the heads for a task.

    What is saved and loaded is only what is trained: the adapters and the heads.
    """

    def __init__(self, folder: Path, adapters: Adapters) -> None:
        super().__init__()
        shape = msgspec.json.decode((folder / "config.json").read_bytes(), type=BackboneConfig)
        self.adapters, self.width = adapters, shape.hidden_size
        weights = _pretrained(folder, shape)
        self.positions = nn.Parameter(weights["positions"])
        self.norm = nn.LayerNorm(self.width, shape.layer_norm_eps)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.num_hidden_layers))
        self.load_state_dict(weights)
        self.requires_grad_(False)
        for layer in self.layers[adapters.frozen_layers :]:
            for name in _ADAPTED:
                setattr(layer, name, Adapted(getattr(layer, name), adapters.rank))

    def states(self, words: Tensor, marks: Tensor, padding: Tensor | None) -> list[Tensor]:
        """The embedded tokens, then each layer's output.

        words and marks: (batch, tokens, width); padding: (batch, tokens). Marks are added below the adapted layers.
        """
        states = [self.norm(words + self.positions[: words.shape[1]]).to(words.dtype)]
        mask = None if padding is None else padding[:, None, None].to(words.dtype) * IMPOSSIBLE
        for number, layer in enumerate(self.layers):
            marked = number == self.adapters.frozen_layers
            states.append(layer(states[-1] + marks.to(states[-1].dtype) if marked else states[-1], mask))
        return states

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_bytes(msgspec.json.encode(self.adapters))
        save_file({name: value.detach().half() for name, value in self.trained().items()}, folder / "model.safetensors")

    @classmethod
    def load(cls, backbone: Path, folder: Path) -> Self:
        """The pretrained model in `backbone` with what `save` wrote to `folder`."""
        try:
            model = cls(backbone, msgspec.json.decode((folder / "config.json").read_bytes(), type=Adapters))
            trained = model.trained()
            frozen = {name: value for name, value in model.state_dict().items() if name not in trained}
            saved = load_file(folder / "model.safetensors")
            # A reader trained with release 0.1.0 has this prefix on its adapters.
            model.load_state_dict(frozen | {name.removeprefix("judge."): value for name, value in saved.items()})
        except (OSError, msgspec.DecodeError, SafetensorError, RuntimeError) as error:
            raise ModelError(
                f"{folder} holds no {cls.__name__} of this release. Give a folder that `doc2dial train` wrote."
            ) from error
        return model.eval()

    def merge(self) -> Self:
        """Fold the adapters into the layers, after which they cost no time and cannot be trained."""
        for layer in self.layers[self.adapters.frozen_layers :]:
            for name in _ADAPTED:
                setattr(layer, name, getattr(layer, name).merged())
        return self


def _pretrained(folder: Path, shape: BackboneConfig) -> dict[str, Tensor]:
    """The downloaded weights under the names that `Transformer` gives them, as float32."""
    with safe_open(folder / "model.safetensors", "pt") as file:
        stored = {name.removeprefix("roberta."): name for name in file.keys()}  # noqa: SIM118

        def read(name: str) -> Tensor:
            tensor: Tensor = file.get_tensor(stored[name]).float()
            return tensor

        first = 0 if shape.model_type == "bert" else _ROBERTA_FIRST_POSITION
        positions = read("embeddings.position_embeddings.weight")[first:]
        weights = {"positions": positions + read("embeddings.token_type_embeddings.weight")[0]}
        for kind in ("weight", "bias"):
            weights[f"norm.{kind}"] = read(f"embeddings.LayerNorm.{kind}")
            for number in range(shape.num_hidden_layers):
                ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
                parts = [read(f"{theirs}.attention.self.{part}.{kind}") for part in ("query", "key", "value")]
                weights[f"{ours}.project.{kind}"] = torch.cat(parts)
                for name, stored_name in _LAYER_NAMES.items():
                    weights[f"{ours}.{name}.{kind}"] = read(f"{theirs}.{stored_name}.{kind}")
    return weights
