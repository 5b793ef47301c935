"""Fitting the bridge: the linear map from the multilingual encoder's vectors to the English encoder's."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from scipy.linalg import orthogonal_procrustes

from doc2dial.core.text import is_chinese
from doc2dial.retrieval.models import runtime
from doc2dial.retrieval.models.backbone import backbone
from doc2dial.retrieval.models.embedding import BRIDGE, LANGUAGES, SHIPPED
from doc2dial.retrieval.models.inputs import question_tokens
from doc2dial.training.dialogue.sets import LabelledSet

_QUESTIONS = 4000
_FEWEST_QUESTIONS = 1000  # with fewer, the shipped map is better
_PHRASES = 8000
_LONGEST_PHRASE = 4  # words


def fit_bridge(sets: Sequence[LabelledSet], out: Path) -> None:
    """Fit it for the encoders in `out`, on English questions, and on random words for the topics that those lack.

    It is a rotation and a scale. Least squares would shrink the rare directions, which are what tell passages apart.
    """
    questions = sorted({turn.asked[-1] for one in sets for turn in one.turns if not is_chinese(turn.asked[-1])})
    if len(questions) < _FEWEST_QUESTIONS:
        shutil.copy(SHIPPED / BRIDGE, out)
        return
    chance, words = Random(0), backbone(LANGUAGES[False][0]).words()
    texts = chance.sample(questions, min(len(questions), _QUESTIONS))
    texts += [" ".join(chance.sample(words, chance.randint(1, _LONGEST_PHRASE))) for _ in range(_PHRASES)]
    source, target = _vectors(texts, True, out), _vectors(texts, False, out)
    source_centre, target_centre = source.mean(axis=0), target.mean(axis=0)
    rotation, _ = orthogonal_procrustes(source - source_centre, target - target_centre)
    linear = rotation * np.linalg.norm(target - target_centre) / np.linalg.norm(source - source_centre)
    bridge = np.vstack([linear, target_centre - source_centre @ linear])
    save_file({"map": np.ascontiguousarray(bridge, np.float16)}, out / BRIDGE)


def _vectors(texts: Sequence[str], chinese: bool, encoders: Path) -> NDArray[np.float32]:
    pretrained, folder = LANGUAGES[chinese]
    tokens = (question_tokens(backbone(pretrained), text) for text in texts)
    return np.array([runtime.run("encoder", pretrained, encoders / folder, one.ids, one.marks)[0] for one in tokens])
