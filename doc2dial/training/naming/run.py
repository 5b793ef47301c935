"""From labelled sets to a folder with the naming model."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from doc2dial.extraction.facts import load_schemas
from doc2dial.training.dialogue.sets import LabelledSet
from doc2dial.training.naming.everyday import everyday_words, texts_of
from doc2dial.training.naming.examples import WordCorpus, conversation_examples, unlabelled_examples
from doc2dial.training.naming.fitting import choices_of, figures, fit


def train_naming(
    conversations: LabelledSet, others: Sequence[LabelledSet], texts: Iterable[str], out: Path
) -> dict[str, float]:
    """Write the model to `out`. Returns the figures, on the held-out documents, of weights fitted without them."""
    everyday = everyday_words(chain(texts, *map(texts_of, (conversations, *others))))
    chance, schemas = Random(0), load_schemas(())
    choices = []
    for labelled in (conversations, *others):
        with TemporaryDirectory() as folder:
            corpus = WordCorpus(labelled.documents, Path(folder), schemas)
            examples_of = conversation_examples if labelled is conversations else unlabelled_examples
            choices += choices_of(examples_of(labelled, corpus, chance), everyday)
    fit(choices, everyday).save(out)
    trial = fit([one for one in choices if not one.example.held_out], everyday)
    return figures(trial, [one for one in choices if one.example.held_out])
