"""Held-out F1 with parts of the model left out, which shows what each part is worth."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from doc2dial.evaluation.facts import f1, tally
from doc2dial.extraction.facts.candidates import FactCandidate
from doc2dial.extraction.facts.model import add_what_patterns_miss, confidence
from doc2dial.extraction.facts.selection import select
from doc2dial.extraction.facts.tokens import Array
from doc2dial.training.facts.examples import FactsExample, as_found
from doc2dial.training.facts.scorers import Weighed, thresholds_for, train_forest, untagged

Figures = dict[str, float]
_TAGGER_LOGIT = 0.0  # what a value must reach where the tagger decides alone and no labels choose a threshold


def ablate_learned(
    examples: Sequence[FactsExample], logits: Mapping[str, Mapping[int, Array]], whole: Weighed, folds: int, seed: int
) -> dict[str, Figures]:
    """F1 by folder for relations learned from labels. Candidates have held-out `edges`, and `logits` are held out."""
    candidates = [[c for search in example.searches.values() for c in search.candidates] for example in examples]
    tagged = {
        key: {n: np.array([_logit(c) for c in examples[n].searches[key].candidates]) for n in by_example}
        for key, by_example in logits.items()
    }
    with untagged(examples, logits):
        without_tagger = train_forest(examples, logits, folds, seed)[1]
    weighed = {
        "whole": whole,
        "without the tagger": without_tagger,
        "without the n-grams": train_forest(examples, tagged, folds, seed)[1],
        "the tagger alone": [[(c, _logit(c)) for c in own] for own in candidates],
    }
    scored = {name: _scored(examples, one) for name, one in weighed.items()} | {"the patterns alone": candidates}
    return {name: _figures(examples, one) for name, one in scored.items()}


def ablate_cued(examples: Sequence[FactsExample]) -> dict[str, Figures]:
    """F1 by folder for relations that have too few labels, where the tagger only adds to what the patterns find."""
    candidates = [[c for search in example.searches.values() for c in search.candidates] for example in examples]
    whole = [[replace(candidate) for candidate in own] for own in candidates]
    for own in whole:
        add_what_patterns_miss(own)
    alone = [
        [replace(c, score=float(confidence(np.array(_logit(c) - _TAGGER_LOGIT)))) for c in own] for own in candidates
    ]
    scored = {"whole": whole, "without the tagger": candidates, "the tagger alone": alone}
    return {name: _figures(examples, one) for name, one in scored.items()}


def _logit(candidate: FactCandidate) -> float:
    return sum(candidate.edges) / 2


def _scored(examples: Sequence[FactsExample], weighed: Weighed) -> list[list[FactCandidate]]:
    thresholds, scored = thresholds_for(examples, weighed)[0], []
    for example, own in zip(examples, weighed, strict=True):
        least = {search.relation.name: thresholds[key] for key, search in example.searches.items()}
        margins = ((c, logit - least[c.relation.name]) for c, logit in own)
        scored.append([replace(c, score=float(confidence(np.array(margin)))) for c, margin in margins if margin >= 0])
    return scored


def _figures(examples: Sequence[FactsExample], scored: Sequence[Sequence[FactCandidate]]) -> Figures:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example, own in zip(examples, scored, strict=True):
        for search in example.searches.values():
            found = [as_found(chosen) for chosen in select([c for c in own if c.relation is search.relation])]
            counts[f"{example.folder} {example.clauses.language}"].update(tally(example.labelled(search), found))
    return {folder: f1(count) for folder, count in counts.items()}
