"""Training everything that search uses, from labelled sets to a folder of weights."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from doc2dial.retrieval.models import cross_encoder, embedding
from doc2dial.retrieval.models.embedding import BRIDGE, LANGUAGES, Embedder
from doc2dial.retrieval.options import Options
from doc2dial.training.dialogue.bridge import fit_bridge
from doc2dial.training.dialogue.cross_encoder import train_cross_encoder
from doc2dial.training.dialogue.encoders import train_encoder
from doc2dial.training.dialogue.examples import Example, examples_of
from doc2dial.training.dialogue.ranker import figures, fit_ranker
from doc2dial.training.dialogue.sets import LabelledSet

FIRST_PASSES = 2
LAST_PASSES = 1
CROSS_ENCODER_TURNS = 2800
_WORK = "unfinished"


def train_search(sets: Sequence[LabelledSet], out: Path, report: Callable[[str], None]) -> Iterator[dict[str, object]]:
    """Write a ranker to `out`, and yield each set's cross-validated figures.

    If any set fine-tunes, encoders and a cross-encoder are trained first, without the held-out documents; the ranker
    learns on those; and the encoders then take a last pass over everything. Finished stages are not run again.
    """
    tuning = [one for one in sets if one.fine_tunes]
    embedder = Embedder()
    if tuning:
        embedder = _encoders(tuning, FIRST_PASSES, out / _WORK)
        if not (out / cross_encoder.SHIPPED.name / "model.safetensors").exists():
            train_cross_encoder(tuning, embedder, CROSS_ENCODER_TURNS, out / cross_encoder.SHIPPED.name)
    examples: list[Example] = []
    for labelled in sets:
        report(f"Searching {labelled.name}")
        examples += examples_of(labelled, embedder)
    ranker, trials = fit_ranker(examples, Options(ranker=out), report)
    ranker.save(out)
    if tuning:
        _encoders(tuning, LAST_PASSES, out / embedding.SHIPPED.name, start=out / _WORK)
        shutil.rmtree(out / _WORK)
    for labelled in sets:
        if own := [one for one in trials if one.example.set_name == labelled.name]:
            yield {"set": labelled.name, **figures(own)}


def _encoders(sets: Sequence[LabelledSet], passes: int, out: Path, start: Path | None = None) -> Embedder:
    for chinese, (_, name) in LANGUAGES.items():
        if not (out / name / "model.safetensors").exists():
            train_encoder(sets, chinese, passes, out, start)
    if not (out / BRIDGE).exists():
        fit_bridge(sets, out)
    return Embedder(str(out))
