"""The training loop that every network shares: seeded, resumable, on the GPU if there is one."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn
from torch import Tensor, nn

from doc2dial.core.errors import InputError, ModelError

Batch = Mapping[str, NDArray[Any]]

_WARM_UP = 0.05
_LAST_RATE = 0.02
_LARGEST_GRADIENT = 1.0
_SECONDS_BETWEEN_CHECKPOINTS = 30
_LOSSES_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Schedule:
    """AdamW with a warm-up and a cosine decay. `half` computes in bfloat16 where the hardware has it."""

    steps: int
    learning_rate: float
    seed: int = 0
    weight_decay: float = 0.01
    half: bool = True

    def rate(self, step: int) -> float:
        warm = min(1.0, (step + 1) / max(1.0, _WARM_UP * self.steps))
        decay = _LAST_RATE + (1 - _LAST_RATE) * (1 + math.cos(math.pi * step / self.steps)) / 2
        return self.learning_rate * warm * decay


def fit(
    model: nn.Module,
    draw: Callable[[np.random.Generator], Batch],
    loss: Callable[[dict[str, Tensor]], Tensor],
    schedule: Schedule,
    checkpoint: Path | None = None,
    description: str = "Training",
) -> list[float]:
    """Train `model` in place, leave it on the CPU ready for use, and return each step's loss.

    `draw` makes a step's batch from a generator seeded for that step, so a run that goes on from its `checkpoint`
    ends as an unbroken one does. A finished checkpoint is only loaded. Seed torch before building the model.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    learning = [parameter for parameter in model.to(device).train().parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learning, weight_decay=schedule.weight_decay, fused=True)
    losses = _resume(checkpoint, model, optimiser, schedule) if checkpoint and checkpoint.exists() else []
    half, saved = schedule.half and _has_bfloat16(device), time.monotonic()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("loss {task.fields[loss]:.3f}"))
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=1) as progress:
        task = progress.add_task(description, total=schedule.steps, completed=len(losses), loss=math.nan)
        for step in range(len(losses), schedule.steps):
            random = np.random.default_rng([schedule.seed, step])
            torch.default_generator.manual_seed(seed := int(random.integers(2**62)))
            if device.type == "cuda":
                torch.cuda.manual_seed(seed)
            batch = {name: torch.as_tensor(array, device=device) for name, array in draw(random).items()}
            with torch.autocast(device.type, torch.bfloat16, enabled=half):
                value = loss(batch)
            losses.append(_descend(optimiser, learning, value, schedule.rate(step)))
            progress.update(task, advance=1, loss=np.mean(losses[-_LOSSES_SHOWN:]))
            if checkpoint and (
                len(losses) == schedule.steps or time.monotonic() > saved + _SECONDS_BETWEEN_CHECKPOINTS
            ):
                _save(checkpoint, model, optimiser, schedule, losses)
                saved = time.monotonic()
    model.cpu().eval()
    return losses


def step_of(generator: np.random.Generator) -> int:
    """The number of the step that `fit` seeded this generator for, so that planned batches can be taken in order."""
    seeds = generator.bit_generator.seed_seq
    assert isinstance(seeds, np.random.SeedSequence)
    return int(np.ravel(np.asarray(seeds.entropy))[-1])


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _descend(optimiser: torch.optim.Optimizer, learning: list[nn.Parameter], loss: Tensor, rate: float) -> float:
    if not math.isfinite(loss.item()):
        raise ModelError("Training diverged: the loss is no longer a number. Start again with a lower learning rate.")
    optimiser.zero_grad()
    loss.backward()  # type: ignore[no-untyped-call]
    nn.utils.clip_grad_norm_(learning, _LARGEST_GRADIENT, foreach=True)
    optimiser.param_groups[0]["lr"] = rate
    optimiser.step()
    return loss.item()


def _save(
    path: Path, model: nn.Module, optimiser: torch.optim.Optimizer, schedule: Schedule, losses: list[float]
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"draft-{path.name}")
    state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "losses": losses}
    torch.save({**state, "schedule": asdict(schedule)}, draft)
    draft.replace(path)


def _resume(path: Path, model: nn.Module, optimiser: torch.optim.Optimizer, schedule: Schedule) -> list[float]:
    state = torch.load(path, map_location="cpu", weights_only=True)
    shapes = [
        {name: value.shape for name, value in weights.items()} for weights in (state["model"], model.state_dict())
    ]
    if state["schedule"] != asdict(schedule) or shapes[0] != shapes[1]:
        raise InputError(f"{path} is from a run with other settings. Give the same ones, or delete it to start again.")
    model.load_state_dict(state["model"])
    optimiser.load_state_dict(state["optimiser"])
    return list(state["losses"])
