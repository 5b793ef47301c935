"""Fitting one small network, to rank the rows of a group or to classify single rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from doc2dial.retrieval.rank.network import Network, Numbers

_BATCH = 64
_FEWEST_STEPS = 200
_SMALLEST_SPREAD = 0.03  # so that a feature that is nearly constant in training cannot take over later
_MASKED = -1e4


@dataclass(frozen=True, slots=True)
class FitOptions:
    """With `listwise`, the right rows are to come first in their group; without, each row is to score above zero."""

    units: int
    epochs: int
    decay: float
    dropout: float = 0.0
    rate: float = 4e-3
    members: int = 1
    listwise: bool = True


@dataclass(frozen=True, slots=True)
class Group:
    columns: Mapping[str, Numbers]
    right: NDArray[np.bool_]
    weight: float


def fit(groups: Sequence[Group], inputs: Sequence[str], plan: FitOptions) -> Network:
    """The mean of `plan.members` networks, laid side by side as one."""
    values = np.zeros((len(groups), max(len(group.right) for group in groups), len(inputs)), np.float32)
    real, right = np.zeros((2, *values.shape[:2]), bool)
    for number, group in enumerate(groups):
        count = len(group.right)
        values[number, :count] = np.array([group.columns[name] for name in inputs]).T
        real[number, :count], right[number, :count] = True, group.right
    centre, spread = values[real].mean(axis=0), values[real].std(axis=0).clip(min=_SMALLEST_SPREAD)
    values -= centre
    values /= spread
    weights = np.array([group.weight for group in groups], np.float32)
    data = [torch.from_numpy(array) for array in (values, real, right, weights / weights.mean())]
    hiddens, biases, outputs, directs = zip(*(_member(data, plan, seed) for seed in range(plan.members)), strict=True)
    hidden, direct = np.hstack(hiddens) / spread[:, None], np.mean(directs, axis=0)
    slopes = direct[:-1] / spread
    return Network(
        tuple(inputs),
        hidden,
        np.concatenate(biases) - centre @ hidden,
        np.concatenate(outputs) / plan.members,
        np.append(slopes, direct[-1] - centre @ slopes),
    )


def _member(data: Sequence[torch.Tensor], plan: FitOptions, seed: int) -> list[Numbers]:
    """A network's tensors, for standardised inputs."""
    values, real, right, weights = data
    count, _, width = values.shape
    chance = torch.Generator().manual_seed(seed)
    hidden = torch.randn(width, plan.units, generator=chance) / width**0.5
    tensors = [hidden, torch.zeros(plan.units), torch.zeros(plan.units), torch.zeros(width + 1)]
    hidden, bias, output, direct = (tensor.requires_grad_() for tensor in tensors)
    steps = max(plan.epochs * count // _BATCH, _FEWEST_STEPS)
    optimiser = torch.optim.AdamW(tensors, plan.rate, weight_decay=plan.decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, plan.rate, total_steps=steps, pct_start=0.1)
    order = torch.cat([torch.randperm(count, generator=chance) for _ in range(steps * _BATCH // count + 1)])
    for batch in order[: steps * _BATCH].view(steps, _BATCH):
        # A feature is dropped from a whole group at once, so that its rows stay comparable.
        kept = (torch.rand(len(batch), 1, width, generator=chance) >= plan.dropout) / (1 - plan.dropout)
        shown = values[batch] * kept
        scores = torch.relu(shown @ hidden + bias) @ output + shown @ direct[:-1] + direct[-1]
        if plan.listwise:
            losses = scores.masked_fill(~real[batch], _MASKED).logsumexp(1)
            losses = losses - scores.masked_fill(~right[batch], _MASKED).logsumexp(1)
        else:
            losses = functional.binary_cross_entropy_with_logits(scores, right[batch].float(), reduction="none")[:, 0]
        optimiser.zero_grad()
        torch.autograd.backward((losses * weights[batch]).mean())
        optimiser.step()
        schedule.step()
    return [tensor.detach().numpy() for tensor in tensors]
