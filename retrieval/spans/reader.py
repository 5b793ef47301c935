"""The reader, which marks the words of a quotation that answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from doc2dial.core.answer import Message
from doc2dial.core.document import Span
from doc2dial.retrieval.models import runtime
from doc2dial.retrieval.models.backbone import CROSS_ENCODER
from doc2dial.retrieval.spans.decoding import best_span
from doc2dial.retrieval.spans.prompts import ReaderQuestion, prompt

SHIPPED = runtime.SHIPPED / "reader"
_NOTHING_TO_READ = -10.0


@dataclass(frozen=True, slots=True)
class ReaderOutput:
    """`answerable` is the logit that the text answers at all; `confidence` the span's expected F1 if it does."""

    span: Span | None
    answerable: float
    confidence: float


def read(
    question: str, text: str, *, heading: str = "", history: Sequence[Message] = (), model: Path | None = None
) -> ReaderOutput:
    """The words that best answer, among the text's first `WINDOW_TOKENS`. Only a blank text has none.

    `model` is a trained reader's folder.
    """
    shown = prompt(ReaderQuestion(question, history), heading, text)
    if not text.strip() or not len(shown.offsets):
        return ReaderOutput(None, _NOTHING_TO_READ, 0.0)
    logits, answerable = runtime.run("reader", CROSS_ENCODER, model or SHIPPED, np.array(shown.tokens), shown.marks)
    window = text[: shown.offsets[:, 1].max()]
    span, confidence = best_span(logits[shown.first : -1, shown.first : -1], shown.offsets, window)
    return ReaderOutput(span, float(answerable), confidence)
