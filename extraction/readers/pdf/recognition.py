"""RapidOCR's two networks: one finds the lines in a picture, and one reads a line."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import rapidocr

from doc2dial.core.models import generated, has_gpu, threads
from doc2dial.core.processes import in_own_process
from doc2dial.extraction.readers.pdf.ink import Pixels
from doc2dial.extraction.readers.pdf.native import Floats

_DETECTION_SIDE = 1280  # pixels: lines are found on a smaller copy
_INK = 40  # grey levels from the paper
_BORDER = 32  # pixels
_DOUBT = 0.9  # the recogniser's confidence in one character
_RECOGNISER = Path(rapidocr.__file__).parent / "models" / "PP-OCRv6_rec_small.onnx"


class Recognised(NamedTuple):
    """`centres` has the x in its crop of each character but spaces. `is_doubtful` is set on an unsure number."""

    text: str
    confidence: float
    centres: list[float]
    is_doubtful: bool


def prepare() -> None:
    """Generate now what would be on first use."""
    _quick_recogniser()


def detect(grey: Pixels) -> Floats:
    """The four corners of each line, clockwise from the top left. Empty paper slows the detector and misleads it."""
    fit = _DETECTION_SIDE / max(grey.shape)
    small = cv2.resize(grey, [max(round(side * fit), 32) for side in grey.shape[::-1]], interpolation=cv2.INTER_AREA)
    left, top, width, height = cv2.boundingRect((np.abs(small - np.median(small)) > _INK).astype(np.uint8))
    origin = max(left - _BORDER, 0), max(top - _BORDER, 0)
    inked = small[origin[1] : top + height + _BORDER, origin[0] : left + width + _BORDER]
    found = getattr(_engine(_RECOGNISER)(inked, use_det=True, use_cls=False, use_rec=False), "boxes", None)
    stretch = np.array(grey.shape[::-1]) / small.shape[::-1]
    return np.zeros((0, 4, 2)) if found is None else np.asarray((found + origin) * stretch, np.float64)


def recognise(crops: Sequence[Pixels]) -> list[Recognised]:
    """Read a line from each crop. Where the quick recogniser is unsure of a number, the exact one reads it again."""
    quick = _quick_recogniser()
    reads = [_read(crop, quick) for crop in crops]
    return [
        _read(crop, _RECOGNISER) if read.is_doubtful and quick != _RECOGNISER else read
        for crop, read in zip(crops, reads, strict=True)
    ]


def _read(crop: Pixels, recogniser: Path) -> Recognised:
    found: Any = _engine(recogniser).recognize_txt([cv2.cvtColor(crop, cv2.COLOR_GRAY2BGR)])  # mistyped upstream
    text, words = found.txts[0], found.word_results[0]
    centres = [(column + 0.5) / words.line_txt_len * crop.shape[1] for word in words.word_cols for column in word]
    is_doubtful = any(
        confidence < _DOUBT and not character.isspace() and any(map(str.isdigit, text[max(place - 2, 0) : place + 3]))
        for place, (character, confidence) in enumerate(zip(text, words.confs, strict=False))
    )
    return Recognised(" ".join(text.split()), found.scores[0], centres, is_doubtful)


@cache
def _quick_recogniser() -> Path:
    """For a CPU, a copy in 8 bits. A GPU has no kernels for those."""
    if has_gpu():
        return _RECOGNISER
    return generated(f"recogniser-1-{version('rapidocr')}.onnx", lambda path: in_own_process(_quantise, path))


def _quantise(path: Path) -> None:
    from doc2dial.core.quantisation import quantise_convolutions

    quantise_convolutions(_RECOGNISER, path)


@cache
def _engine(recogniser: Path) -> rapidocr.RapidOCR:
    """Each of its networks is loaded when it is first used."""
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.return_word_box": True,
            "Global.use_vertical_padding": False,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads(),
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.use_cuda": has_gpu(),
            # The default would time every algorithm again for each width of line.
            "EngineConfig.onnxruntime.cuda_ep_cfg.cudnn_conv_algo_search": "HEURISTIC",
            "Det.limit_type": "max",
            "Det.limit_side_len": _DETECTION_SIDE,
            "Rec.model_path": str(recogniser),
        }
    )
