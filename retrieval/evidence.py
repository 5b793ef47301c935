"""The evidence for one turn: its passages in order, what to quote, the words to mark, and how sure all that is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.answer import Excerpt, Message
from doc2dial.core.document import Span
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.models import runtime
from doc2dial.retrieval.models.backbone import CROSS_ENCODER
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.query import Query
from doc2dial.retrieval.rank.candidates import Candidate
from doc2dial.retrieval.rank.network import Columns, load_ranker
from doc2dial.retrieval.search import Match, Ranking, rank
from doc2dial.retrieval.spans import reader
from doc2dial.retrieval.spans.quoting import quote

SURE = 0.6  # the confidence from which a reply is shown as the answer
CLOSE = 0.15  # and from which the closest clauses are worth quoting
_ROOM_WHEN_UNSURE = 1.3
_AVERAGED = ("logit", "turn.late", "followed.late", "turn.cosine", "followed.cosine")


@dataclass(frozen=True, slots=True)
class Evidence:
    """`confidence` is the probability that the quotations hold the answer.

    When `sure`, they are all from the first match's document. Otherwise they are the closest clauses, or none.
    `highlight` indexes the first match's section, and `highlight_confidence` is its expected F1.
    """

    matches: Sequence[Match] = ()
    quotations: tuple[Excerpt, ...] = ()
    highlight: Span | None = None
    highlight_confidence: float = 0.0
    confidence: float = 0.0
    sure: bool = False


def find_evidence(corpus: Corpus, query: Query, within: Collection[int] | None, options: Options) -> Evidence:
    """Rank the passages of these documents, or of all, then quote, mark and weigh the best."""
    if not (ranking := rank(corpus, query, within, options)):
        return Evidence()
    quotations = quote(ranking)
    output = read_best(query, ranking, quotations, options)
    confidence = float(
        1 / (1 + np.exp(-load_ranker(options.ranker).confidence(grounds(ranking, quotations, output))[0]))
    )
    if confidence < SURE:
        quotations = quote(ranking, one_document=False, room=_ROOM_WHEN_UNSURE) if confidence >= CLOSE else ()
    return Evidence(ranking.matches, quotations, output.span, output.confidence, confidence, confidence >= SURE)


def prepare(options: Options) -> None:
    """Download, generate and load now the cross-encoder and the reader, which would be on first use."""
    runtime.prepare("cross-encoder", CROSS_ENCODER, options.cross_encoder)
    runtime.prepare("reader", CROSS_ENCODER, options.reader or reader.SHIPPED)


def read_best(query: Query, ranking: Ranking, quotations: Sequence[Excerpt], options: Options) -> reader.ReaderOutput:
    """The reader's output in the quotation that holds the best passage."""
    best = ranking.candidates[ranking.order[0]]
    history = [Message("user", query.last_question), Message("assistant", query.last_reply)] if query.questions else []
    part = _holding(best, quotations) or best.span
    found = reader.read(
        query.text, part.of(best.section.text), heading=best.section.heading, history=history, model=options.reader
    )
    span = found.span and Span(part.start + found.span.start, part.start + found.span.end)
    return reader.ReaderOutput(span, found.answerable, found.confidence)


def grounds(ranking: Ranking, quotations: Sequence[Excerpt], output: reader.ReaderOutput) -> Columns:
    """What the confidence rests on, as one row: the best passage's features, and how well the models agree."""
    best, probabilities = ranking.order[0], ranking.probabilities
    quoted = is_quoted(ranking, quotations)
    same_document = np.array([one.key == ranking.candidates[best].key for one in ranking.candidates])
    shares = {
        "passage": probabilities[best],
        "section": ranking.section_probabilities[best],
        "quoted": probabilities[quoted].sum(),
        "document": probabilities[same_document].sum(),
    }
    values = {
        **{f"odds.{name}": np.log((share + 0.01) / (1.01 - share)) for name, share in shares.items()},
        "entropy": -probabilities @ np.log(probabilities.clip(min=1e-9)),
        **{f"{name}.expected": probabilities @ ranking.columns[name] for name in _AVERAGED},
        "reader.answerable": output.answerable,
        "reader.confidence": output.confidence,
    }
    columns = {name: column[best : best + 1] for name, column in ranking.columns.items()}
    return columns | {name: np.array([value], np.float32) for name, value in values.items()}


def is_quoted(ranking: Ranking, quotations: Sequence[Excerpt]) -> NDArray[np.bool_]:
    """Whether each candidate is in the quotations. The best one always counts, even a bare heading."""
    quoted = np.array([_holding(one, quotations) is not None for one in ranking.candidates])
    quoted[ranking.order[0]] = True
    return quoted


def _holding(one: Candidate, quotations: Sequence[Excerpt]) -> Span | None:
    """The quoted span that holds this passage."""
    spans = (span for key, section, span in quotations if (key, section) == (one.key, one.section.index))
    return next((span for span in spans if span.start <= one.span.start and one.span.end <= span.end), None)
