"""The judge, which says how well a text fits a question, and the reader, which marks the words that answer."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from doc2dial.core.answer import Message
from doc2dial.core.document import Span
from doc2dial.core.models import generated, session
from doc2dial.retrieval.backbone import CLOSE, OPEN, backbone
from doc2dial.retrieval.embedding import digest, static_model
from doc2dial.retrieval.prompts import QUESTION_PIECES, Question, prompt, windows
from doc2dial.retrieval.spans import best_span
from doc2dial.retrieval.terms import terms

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

SHIPPED = Path(__file__).parent / "weights" / "reader"
JUDGED_PIECES = 256
_JUDGED_CHARACTERS = 10 * JUDGED_PIECES
_WINDOWS_READ = 4
_GRAPH_VERSION = 1
_NOTHING_TO_READ = -10.0


@dataclass(frozen=True, slots=True)
class Finding:
    """`answerable` is the logit that the text answers at all; `confidence` the span's expected F1 if it does."""

    span: Span | None
    answerable: float
    confidence: float


def judge(question: str, texts: Sequence[str]) -> list[float]:
    """The cross-encoder's logit for the opening of each text. A text's score does not depend on the others."""
    model = backbone()
    opening = [OPEN, *model.cut(question).ids[-QUESTION_PIECES:], CLOSE, CLOSE]
    pairs = [[*opening, *model.cut(text[:_JUDGED_CHARACTERS]).ids[:JUDGED_PIECES], CLOSE] for text in texts]
    return [float(_network(None).run(None, {"words": model.vectors(pair)[None]})[0][0]) for pair in pairs]


def read(
    question: str, text: str, *, heading: str = "", history: Sequence[Message] = (), model: Path | None = None
) -> Finding:
    """The words of a section that best answer. Only a blank one has none. `model` is a trained reader's folder."""
    findings = [
        _read_window(Question(question, history), heading, text, window, model or SHIPPED)
        for window in _likeliest(question, text, windows(text))
    ]
    return max(findings, key=lambda finding: finding.answerable, default=Finding(None, _NOTHING_TO_READ, 0.0))


def prepare(model: Path | None = None) -> None:
    """Download and generate now what `judge` and `read` would on first use."""
    _network(None)
    _network(model or SHIPPED)


def _likeliest(question: str, text: str, parts: list[Span]) -> list[Span]:
    """The windows nearest to the question in meaning, and in the terms that few other windows have."""
    if len(parts) <= _WINDOWS_READ:
        return parts
    vectors = static_model().encode([question, *(part.of(text) for part in parts)])
    asked = sorted(set(terms(question)))
    has = np.array([[term in own for term in asked] for own in (set(terms(part.of(text))) for part in parts)])
    rarity = np.log((len(parts) + 1) / (has.sum(0) + 0.5)) * has.any(0)
    scores = vectors[1:] @ vectors[0] + 0.5 * has @ rarity / max(rarity.sum(), 1.0)
    return [parts[at] for at in np.argsort(-scores, kind="stable")[:_WINDOWS_READ]]


def _read_window(question: Question, heading: str, text: str, window: Span, model: Path) -> Finding:
    shown = prompt(question, heading, window.of(text))
    inputs = {"words": backbone().vectors(shown.pieces)[None], "marks": shown.marks[None]}
    logits, answerable = _network(model).run(None, inputs)
    span, confidence = best_span(logits[0, shown.first : -1, shown.first : -1], shown.offsets, window.of(text))
    return Finding(Span(window.start + span.start, window.start + span.end), float(answerable[0]), confidence)


@cache
def _network(reader: Path | None) -> "InferenceSession":
    """The reader in this folder, or with None the judge."""
    role = "reader" if reader else "judge"

    def build(path: Path) -> None:
        print(f"Preparing the {role} for this machine. This is done once, and takes a few seconds.", file=sys.stderr)
        from doc2dial.retrieval.export import export

        export(backbone().folder, reader, path)

    name = f"{role}-{_GRAPH_VERSION}-{backbone().revision}{'-' + digest(reader) if reader else ''}.onnx"
    return session(generated(name, build))
