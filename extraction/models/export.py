"""ONNX files generated from the torch models, so that inference needs no torch."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn


def export_onnx(
    model: nn.Module,
    example: Mapping[str, Tensor],
    free_axes: Mapping[str, Sequence[int]],
    outputs: Sequence[str],
    path: Path,
) -> None:
    """Write `model(**example)` as one file whose inputs have the example's names, in the order of `forward`.

    `free_axes` lists, for each input, the axes whose size may vary. In the example none of these may be 1.
    """
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    shapes = {name: dict.fromkeys(free_axes.get(name, ()), torch.export.Dim.DYNAMIC) for name in example}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            model.cpu().eval(), kwargs=dict(example), dynamic_shapes=shapes, output_names=list(outputs), verbose=False
        )
    assert program is not None
    graph = program.model.graph
    # The exporter notes on everything the source line that made it, with this machine's paths.
    graph.metadata_props.clear()
    for node in graph.all_nodes():
        node.metadata_props.clear()
    for value in (*graph.inputs, *graph.initializers.values()):
        value.metadata_props.clear()
    program.save(path, external_data=False)
