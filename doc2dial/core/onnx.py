"""ONNX files generated from the torch models, so that inference needs no torch."""

import logging
import threading
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_TRACING = threading.Lock()  # torch's exporters keep their state in globals


def export_onnx(
    model: nn.Module,
    example: Mapping[str, Tensor],
    free_axes: Mapping[str, Sequence[int]],
    outputs: Sequence[str],
    path: Path,
    *,
    trace: bool = False,
) -> None:
    """Write `model(**example)` as one file whose inputs have the example's names, in the order of `forward`.

    `free_axes` lists, for each input, the axes whose size may vary. In the example none of these may be 1.
    `trace` is five times as quick and gives a faster graph, but is right only for a model that never branches on sizes.
    """
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    axes = {name: free_axes.get(name, ()) for name in example}
    named_axes = {name: {axis: f"axis{axis}" for axis in free} for name, free in axes.items()}
    shapes = {name: dict.fromkeys(free, torch.export.Dim.DYNAMIC) for name, free in axes.items()}
    with _TRACING, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.cpu().eval(),
            tuple(example.values()),
            path,
            input_names=list(example),
            output_names=list(outputs),
            opset_version=20,
            dynamo=not trace,
            dynamic_axes=named_axes if trace else None,
            dynamic_shapes=None if trace else shapes,
            external_data=False,
            verbose=False,
        )
    # The exporter notes on everything the source line that made it, with this machine's paths.
    saved = onnx.load(path)
    graph = saved.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    onnx.save(saved, path)
