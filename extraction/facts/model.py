"""A trained facts model: the tagger, an n-gram model for each relation, and the trees that weigh them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from doc2dial.core.document import Span
from doc2dial.core.errors import ModelError
from doc2dial.core.models import digest
from doc2dial.core.schema import Relation, Schema
from doc2dial.extraction.facts.candidates import DENIED, UNSUPPORTED, FactCandidate, RelationSearch
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.features import candidate_features
from doc2dial.extraction.facts.ngrams import NgramModel, bag_of
from doc2dial.extraction.facts.tagger import Tagger, open_network
from doc2dial.extraction.facts.tokens import Array
from doc2dial.extraction.models.tagging import relation_scheme

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WEIGHTS = Path(__file__).with_name("weights")
CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
NETWORK = "tagger.onnx"
NGRAMS = "wording.safetensors"
FOREST = "forest.onnx"
_SURE = 3.0  # the tagger's logit at which a value counts though no pattern speaks for it
_BY_TAGGER_ALONE = 0.6


class Config(msgspec.Struct):
    """A model's config.json. `relations` are the names that the tagger has tags for; `digest` identifies the weights.

    The other fields list relations by `key_of`. `thresholds` has those learned from labels, each with the trees' logit
    that a fact must reach. `from_cues` has those that the tagger learned from the schema's cues and examples.
    `untagged` has those for which the tagger added too little to be worth running.
    """

    relations: list[str]
    thresholds: dict[str, float]
    from_cues: list[str]
    backbone: dict[str, Any]
    layout_step: int
    digest: str
    untagged: list[str] = []


def key_of(schema: Schema, relation: Relation, language: str) -> str:
    return f"{schema.family}/{relation.name}/{relation.type}/{language}"


def confidence(logit: Array) -> Array:
    chance: Array = 1 / (1 + np.exp(-logit))
    return chance


@dataclass(frozen=True, slots=True)
class FactsModel:
    config: Config
    tagger: Tagger
    ngram_models: Mapping[str, NgramModel]
    forest: "InferenceSession | None"

    def training_of(self, key: str) -> int:
        """2 for a relation learned from labels, 1 from cues, 0 for an unknown one."""
        return 2 if key in self.config.thresholds else int(key in self.config.from_cues)

    def score(self, clauses: Clauses, searches: Mapping[str, RelationSearch]) -> dict[int, list[Span]]:
        """Rescore the candidates of relations that the model knows, given by key. Returns subjects by clause."""
        subjects = self.tagger.tag(clauses, [s for key, s in searches.items() if key not in self.config.untagged])
        self._weigh(clauses, {key: s for key, s in searches.items() if key in self.ngram_models and s.candidates})
        add_what_patterns_miss([c for key, s in searches.items() if key not in self.ngram_models for c in s.candidates])
        return subjects

    def _weigh(self, clauses: Clauses, searches: Mapping[str, RelationSearch]) -> None:
        keys = {search.relation.name: key for key, search in searches.items()}
        logits = {
            name: self.ngram_models[key].logits([bag_of(clauses, candidate) for candidate in searches[key].candidates])
            for name, key in keys.items()
        }
        numbers = {name: list(self.config.thresholds).index(key) for name, key in keys.items()}
        kept, rows = candidate_features(clauses, list(searches.values()), logits, numbers)
        for search in searches.values():
            for candidate in search.candidates:
                candidate.score = DENIED
        if kept and self.forest:
            columns = self.forest.get_inputs()[0].shape[1]  # trees from an earlier release know only the first ones
            weighed = self.forest.run(None, {"features": rows[:, :columns]})[0][:, 0]
            thresholds = np.array([self.config.thresholds[keys[candidate.relation.name]] for candidate in kept])
            for candidate, score in zip(kept, confidence(weighed - thresholds).tolist(), strict=True):
                candidate.score = score


def add_what_patterns_miss(candidates: Sequence[FactCandidate]) -> None:
    """Accept the values that the tagger is sure of, unless a pattern has given them to another relation."""
    taken = {(candidate.clause.index, candidate.span) for candidate in candidates if candidate.score > UNSUPPORTED}
    for candidate in candidates:
        free = candidate.score == UNSUPPORTED and (candidate.clause.index, candidate.span) not in taken
        if free and min(candidate.edges) > _SURE:
            candidate.score = _BY_TAGGER_ALONE


def rescore(
    clauses: Clauses, searches: Mapping[str, RelationSearch], models: Sequence[FactsModel]
) -> dict[int, list[Span]]:
    """Score each relation with the model that is best trained for it. Returns the tagged subjects, by clause."""
    owners = {key: max(models, key=lambda model: model.training_of(key)) for key in searches}
    subjects: dict[int, list[Span]] = {}
    for model in models:
        own = {key: search for key, search in searches.items() if owners[key] is model and model.training_of(key)}
        subjects |= model.score(clauses, own)
    return subjects


def models_for(folder: Path | None) -> Sequence[FactsModel]:
    """A user's model, if any, then the shipped one, which serves the relations that the user's lacks."""
    return [_load(path, model_version(path)) for path in (folder, WEIGHTS) if path]


def model_version(folder: Path) -> str:
    try:
        return digest([folder / CONFIG])
    except OSError as error:
        raise ModelError(
            f"{folder} holds no facts model. Give the folder that `doc2dial train facts` wrote."
        ) from error


@lru_cache(maxsize=4)
def _load(folder: Path, version: str) -> FactsModel:
    try:
        config = msgspec.json.decode((folder / CONFIG).read_bytes(), type=Config)
        tagger = Tagger(
            open_network(folder / NETWORK),
            Tokenizer.from_file(str(folder / TOKENIZER)),
            relation_scheme(config.relations),
        )
        arrays = load_file(folder / NGRAMS)
        ngram_models = {key: NgramModel(arrays[f"{key}/keys"], arrays[f"{key}/weights"]) for key in config.thresholds}
        forest = open_network(folder / FOREST) if ngram_models else None
    except Exception as error:  # each of the four libraries raises its own kinds
        raise ModelError(f"The facts model in {folder} cannot be loaded ({error}). Train it again.") from error
    return FactsModel(config, tagger, ngram_models, forest)
