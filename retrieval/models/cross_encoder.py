"""The cross-encoder, which says how well a passage answers a question."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from doc2dial.retrieval.models import runtime
from doc2dial.retrieval.models.backbone import CROSS_ENCODER, backbone
from doc2dial.retrieval.models.inputs import pair_tokens

SHIPPED = runtime.SHIPPED / "search" / "cross-encoder"


def cross_encode(question: str, earlier: str, texts: Sequence[str], weights: Path) -> NDArray[np.float32]:
    """A logit for each text. `earlier` is the question before this one, if any."""
    logits = {}
    for text in set(texts):
        tokens = pair_tokens(backbone(), question, earlier, text)
        (logits[text],) = runtime.run("cross-encoder", CROSS_ENCODER, weights, tokens.ids, tokens.marks)
    return np.array([logits[text] for text in texts], np.float32)
