"""The judge and the reader as 8-bit ONNX files, generated from the torch modules."""

import logging
import tempfile
import threading
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic

from doc2dial.retrieval.network import Judge, Reader
from doc2dial.retrieval.prompts import Mark

_EXAMPLE_PIECES = 7
_TRACING = threading.Lock()  # torch's tracer keeps its state in globals


def export(backbone: Path, reader: Path | None, path: Path) -> None:
    """Write the reader whose adapters are in the folder `reader`, or with None the judge."""
    judge = Judge.load(backbone)
    network = Reader.load(judge, reader).merge() if reader else judge
    example = {"words": torch.zeros(1, _EXAMPLE_PIECES, judge.positions.shape[1])}
    if reader:
        example["marks"] = torch.zeros(1, _EXAMPLE_PIECES, len(Mark))
    with _TRACING, tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact = Path(folder, "exact.onnx")
        # Tracing takes a fifth of the time of torch.export, and its graph runs a quarter faster.
        torch.onnx.export(
            network,
            tuple(example.values()),
            exact,
            input_names=list(example),
            dynamic_axes={name: {1: "pieces"} for name in example},
            opset_version=20,
            dynamo=False,
        )
        disabled = logging.root.manager.disable
        logging.disable(logging.WARNING)  # advice to the root logger that does not apply
        try:
            # Weights of 7 bits cannot overflow on CPUs that lack VNNI.
            quantize_dynamic(exact, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(disabled)
