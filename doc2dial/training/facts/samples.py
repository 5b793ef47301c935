"""Clauses with their tags, and batches of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from tokenizers import Tokenizer

from doc2dial.core.document import Document, Section, Span
from doc2dial.core.schema import Schema
from doc2dial.extraction.facts.clauses import Clause, Clauses
from doc2dial.extraction.facts.subjects import entities
from doc2dial.extraction.facts.tagger import SUBJECT, candidates_by_clause
from doc2dial.extraction.facts.tokens import Array, ClauseTokens, batch_of, tokens_of
from doc2dial.extraction.models.tagging import Scheme
from doc2dial.training.facts.examples import FactsExample
from doc2dial.training.facts.generated import generate, templates

_TOKENS_A_BATCH = 2400
_LENGTH_STEP = 24
_TAGGED_WEIGHT = 3
_WORDS_HIDDEN = 0.12
_OTHER_HEADING = 0.5


@dataclass(frozen=True, slots=True)
class Sample:
    """A clause to train on. `tags` are (token, tag) pairs, and only the tags in `known` count in the loss.

    `source` groups the samples of one kind, so that `Batches` can balance the kinds.
    """

    tokens: ClauseTokens
    tags: list[tuple[int, int]]
    known: list[int]
    source: str


@dataclass(frozen=True, slots=True)
class Sampler:
    tokenizer: Tokenizer
    scheme: Scheme

    def of_example(self, example: FactsExample) -> Iterator[Sample]:
        searches = list(example.searches.values())
        spans: dict[int, list[tuple[str, Span]]] = defaultdict(list)
        for search in searches:
            for index, span in example.objects(search):
                spans[index].append((f"O-{search.relation.name}", span))
        source = f"{example.schema.name} {example.clauses.language} {len(searches)}"
        doubtful = [example.doubtful(search) for search in searches]
        for index, readers in candidates_by_clause(searches).items():
            clause = example.clauses.all[index]
            labels = [
                f"O-{searches[position].relation.name}" for position in readers if index not in doubtful[position]
            ]
            subjects = [(SUBJECT, span) for span in entities(example.schema, clause)]
            yield self._sample(example.clauses, clause, spans[index] + subjects, [SUBJECT, *labels], source)

    def generated(self, schema: Schema, language: str, seed: int) -> Iterator[Sample]:
        random = Random(seed)
        relations = [relation for relation in schema.relations if templates(relation, language)]
        labels = [SUBJECT, *(f"O-{relation.name}" for relation in relations)]
        sentences = list(generate(schema, language, random))
        sections = tuple(Section(index, (), "-" * len(one.text)) for index, one in enumerate(sentences))
        clauses = Clauses(Document("", "", sections))
        for clause, (text, spans) in zip(clauses.all, sentences, strict=False):
            topic = random.choice(relations).labelled(language == "zh") if random.random() < _OTHER_HEADING else ""
            clause = replace(clause, text=text, topic=topic.lower())
            yield self._sample(clauses, clause, spans, labels, f"generated {schema.name} {language}")

    def _sample(
        self, clauses: Clauses, clause: Clause, spans: Iterable[tuple[str, Span]], labels: Sequence[str], source: str
    ) -> Sample:
        tokens, tags = tokens_of(clauses, clause, self.tokenizer), []
        for label, span in spans:
            if covering := tokens.covering(span):
                tags += [(covering[0], self.scheme.begin(label)), (covering[1], self.scheme.end(label))]
        known = [tag for label in labels for tag in (self.scheme.begin(label), self.scheme.end(label))]
        return Sample(tokens, tags, known, source)


class Batches:
    """Draws samples of about one length. Small sources and clauses with tags come more often than their share."""

    def __init__(self, samples: Sequence[Sample], tags: int) -> None:
        sizes = Counter(sample.source for sample in samples)
        weights = np.array([(_TAGGED_WEIGHT if s.tags else 1) * sizes[s.source] ** -0.4 for s in samples])
        lengths = np.array([-(-len(sample.tokens.ids) // _LENGTH_STEP) * _LENGTH_STEP for sample in samples])
        self._samples, self._tags = samples, tags
        self._lengths = np.unique(lengths)
        self._members = [np.flatnonzero(lengths == length) for length in self._lengths]
        self._cumulative = [np.cumsum(weights[members]) for members in self._members]
        shares = np.array([cumulative[-1] for cumulative in self._cumulative]) * self._lengths
        self._shares = shares / shares.sum()

    def __call__(self, random: np.random.Generator) -> dict[str, Array]:
        group = random.choice(len(self._lengths), p=self._shares)
        points = random.random(_TOKENS_A_BATCH // self._lengths[group]) * self._cumulative[group][-1]
        drawn = [self._samples[i] for i in self._members[group][np.searchsorted(self._cumulative[group], points)]]
        batch = batch_of([sample.tokens for sample in drawn])
        batch["ids"] *= random.random(batch["ids"].shape) > _WORDS_HIDDEN
        targets = np.zeros((*batch["ids"].shape, self._tags), bool)
        known = np.zeros((len(drawn), 1, self._tags), bool)
        for row, sample in enumerate(drawn):
            known[row, 0, sample.known] = True
            for token, tag in sample.tags:
                targets[row, token, tag] = True
        return batch | {"targets": targets, "judged": known & (batch["mask"][..., None] > 0)}
