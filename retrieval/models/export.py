"""A trained network as an ONNX file, generated from its torch module."""

import tempfile
from pathlib import Path

import torch

from doc2dial.core.onnx import export_onnx
from doc2dial.core.quantisation import quantise
from doc2dial.retrieval.models.inputs import ReaderMark, TokenRole
from doc2dial.retrieval.models.networks import CrossEncoder, Encoder, Reader

_EXAMPLE_TOKENS = 7
_NETWORKS = {
    "encoder": (Encoder, len(TokenRole), ["vector", "tokens", "weights"]),
    "cross-encoder": (CrossEncoder, len(TokenRole), ["logit"]),
    "reader": (Reader, len(ReaderMark), ["spans", "answerable"]),
}


def export(kind: str, backbone: Path, weights: Path, path: Path, *, exact: bool = False) -> None:
    """Write the pretrained model in `backbone` with the adapters and heads in `weights`, in 8 bits unless `exact`."""
    network_class, marks, outputs = _NETWORKS[kind]
    network = network_class.load(backbone, weights).merge()
    example = {"words": torch.ones(1, _EXAMPLE_TOKENS, network.width), "marks": torch.zeros(1, _EXAMPLE_TOKENS, marks)}
    with tempfile.TemporaryDirectory() as folder:
        floats = path if exact else Path(folder, "floats.onnx")
        export_onnx(network, example, dict.fromkeys(example, (1,)), outputs, floats, trace=True)
        if not exact:
            quantise(floats, path)
