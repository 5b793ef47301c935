"""Running a trained network without torch, from an ONNX file that is generated on first use."""

import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.models import digest, generated, has_gpu, session
from doc2dial.core.processes import in_own_process
from doc2dial.retrieval.models.backbone import backbone

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Kind = Literal["encoder", "cross-encoder", "reader"]

SHIPPED = Path(__file__).parents[1] / "weights"
_GRAPH_VERSION = 2


def run(
    kind: Kind, pretrained: str, weights: Path, ids: NDArray[np.intp], marks: NDArray[np.float32]
) -> list[NDArray[np.float32]]:
    """The network's outputs for one text. Texts are never batched, so none changes how another is quantised."""
    inputs = {"words": backbone(pretrained).vectors(ids)[None], "marks": marks[None]}
    return [output[0] for output in prepare(kind, pretrained, weights).run(None, inputs)]


@cache
def prepare(kind: Kind, pretrained: str, weights: Path) -> "InferenceSession":
    """Download, generate and load what `run` needs."""

    def build(path: Path) -> None:
        print(f"Preparing the {kind} for this machine. This is done once, and takes a few seconds.", file=sys.stderr)
        in_own_process(_export, kind, backbone(pretrained).folder, weights, path, has_gpu())

    precision = "-exact" if has_gpu() else ""  # CUDA has no kernels for the 8-bit graph, which would run on the CPU
    name = f"{kind}-{_GRAPH_VERSION}-{backbone(pretrained).revision}-{weights_id(weights)}{precision}.onnx"
    return session(generated(name, build))


def _export(kind: Kind, pretrained: Path, weights: Path, path: Path, exact: bool) -> None:
    from doc2dial.retrieval.models.export import export

    export(kind, pretrained, weights, path, exact=exact)


@cache
def weights_id(folder: Path) -> str:
    """A hash of all the weights under a folder."""
    return digest(sorted([*folder.rglob("*.safetensors"), *folder.rglob("*.bin")]))
