"""Which sentences a cell quotes. A row has half the room of a reply, so it quotes sentences and not passages."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from doc2dial.core.answer import Excerpt
from doc2dial.core.document import Span
from doc2dial.core.text import is_chinese, letters, sentences, width
from doc2dial.dialogue.context import Context
from doc2dial.retrieval.evidence import Evidence
from doc2dial.retrieval.passages import STORED, is_lead_in
from doc2dial.retrieval.rank.meaning import PassageTokens
from doc2dial.retrieval.search import Match
from doc2dial.retrieval.terms import content_terms, terms

_PASSAGES = 8
# Probabilities of a passage: from which it is worth quoting, and from which its sentences are worth encoding.
_WORTH_QUOTING = 0.01
_WORTH_ENCODING = 0.05
_LEAST_SENTENCE = 0.003  # the probability below which a sentence would only pad a row
_LONGEST_SENTENCE = 480  # in bytes
_LINE_COST = 80  # in bytes, beside its own: it keeps scraps of text from filling a row
# What each of these adds to a sentence's log-odds within its passage, fitted to model-labelled questions.
_LOG_LENGTH = 0.3
_MARKED = 2.0
_LEAD_IN = -1.5
_COSINE = 7.0
_NEAREST_TOKENS = 5.0
_SHARED_TERMS = 1.25  # where the sentence is not encoded


def best_sentences(context: Context, evidence: Evidence, topic: str) -> tuple[Excerpt, ...]:
    """The likeliest sentence of the best passage, then others of the likely passages by probability per letter."""
    best, *others = evidence.matches
    others = sorted(others, key=lambda one: -one.probability)[: _PASSAGES - 1]
    likely = [best, *(one for one in others if one.probability >= _WORTH_QUOTING)]
    parts = {match: _sentences_of(context, match) for match in likely}
    rivalling = (ones for match, ones in parts.items() if len(ones) > 1 and match.probability >= _WORTH_ENCODING)
    encoded = _by_meaning(context, topic, [text for ones in rivalling for text in ones.values()])
    odds: dict[Excerpt, float] = {}
    for match, texts in parts.items():
        nearness = encoded if encoded.keys() >= set(texts.values()) else _by_terms(topic, texts.values())
        weights = {
            one: math.exp(nearness[text] + _by_form(text) + _MARKED * _marked(evidence, one))
            for one, text in texts.items()
        }
        for one, weight in weights.items():
            odds[one] = odds.get(one, 0.0) + match.probability * weight / sum(weights.values())
    first = max(parts[best], key=odds.__getitem__, default=Excerpt(best.key, best.section, best.span))
    # A list's lead-in says nothing alone, and is quoted with its items.
    whole = (one for one in odds if odds[one] >= _LEAST_SENTENCE and not is_lead_in(context.text(one)))
    ranked = sorted(whole, key=lambda one: -odds[one] / (width(context.text(one)) + _LINE_COST))
    distinct: dict[str, Excerpt] = {}
    for excerpt in (first, *ranked):
        distinct.setdefault(letters(context.text(excerpt)), excerpt)
    return tuple(distinct.values())


def _sentences_of(context: Context, match: Match) -> dict[Excerpt, str]:
    """A sentence that runs on beyond the passage is taken whole, unless it would then fill a row by itself."""
    text, passage = context.section(match.key, match.section).text, match.span
    start = max(passage.start - _LONGEST_SENTENCE, 0)
    around = sentences(text[start : passage.end + _LONGEST_SENTENCE])
    touching = (span for one in around if (span := Span(start + one.start, start + one.end)).overlaps(passage))
    spans = (
        span
        if width(span.of(text)) <= _LONGEST_SENTENCE
        else Span(max(span.start, passage.start), min(span.end, passage.end))
        for span in touching
    )
    return {Excerpt(match.key, match.section, span): span.of(text) for span in spans if letters(span.of(text))}


def _by_meaning(context: Context, topic: str, texts: Sequence[str]) -> dict[str, float]:
    """How near each text is to the topic, by the encoder of its language. Empty if the library has none."""
    nearness: dict[str, float] = {}
    if embedder := context.corpus.embedder:
        for chinese in set(map(is_chinese, texts)):
            own = [text for text in texts if is_chinese(text) == chinese]
            question, embeddings = embedder.encode_question(topic, "", chinese), embedder.embed(own)
            logits = _COSINE * np.array([np.frombuffer(one.vector, STORED) for one in embeddings]) @ question.vector
            if len(question.tokens):
                logits += _NEAREST_TOKENS * question.weights @ PassageTokens(embeddings).nearest(question.tokens)
            nearness |= zip(own, logits.tolist(), strict=True)
    return nearness


def _by_terms(topic: str, texts: Iterable[str]) -> dict[str, float]:
    wanted = set(content_terms(topic))
    return {text: _SHARED_TERMS * math.sqrt(len(wanted.intersection(terms(text)))) for text in texts}


def _by_form(text: str) -> float:
    return _LOG_LENGTH * math.log(width(text)) + _LEAD_IN * is_lead_in(text)


def _marked(evidence: Evidence, sentence: Excerpt) -> float:
    """The reader's confidence, if its highlight is in this sentence."""
    is_read = sentence.section == evidence.matches[0].section
    is_marked = is_read and evidence.highlight is not None and sentence.span.overlaps(evidence.highlight)
    return evidence.highlight_confidence if is_marked else 0.0
