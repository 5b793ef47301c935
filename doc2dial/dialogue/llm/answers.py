"""A language model's checked choice as a typed answer, or as the rows of a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from doc2dial.core.answer import Answer, Citation, Excerpt, Finding, Quotation, Row, Status
from doc2dial.core.document import Fact
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.cells.table import tabulated
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.facts import is_overruled, quoted_facts, value_of
from doc2dial.dialogue.findings import RESULTS
from doc2dial.dialogue.handlers.question import ask_which, not_found, quoting
from doc2dial.dialogue.language import heard, is_product
from doc2dial.dialogue.llm.choice import ModelChoice
from doc2dial.dialogue.quotations import excerpts_of
from doc2dial.dialogue.request import Request
from doc2dial.dialogue.searching import query_of, scope_of
from doc2dial.dialogue.stance import asks_stance, stance_of
from doc2dial.retrieval.evidence import Evidence
from doc2dial.retrieval.search import Match


def answer_of(
    context: Context, request: Request, choice: ModelChoice, matches: Sequence[Match], local: Answer
) -> Answer:
    """The model's quotations under its short answer; a question back if it quotes rival products; or `not_found`.

    We have no calibrated confidence in the model, so there is one only where it agrees with the local answer.
    """
    if not choice.marks:
        return _not_stated(context, request, matches, local)
    cited = _cited(context, choice, request.question)
    others = dict.fromkeys((one.key, one.section) for one in matches if not _among(one.key, one.section, cited))
    results = [*cited, *(context.cite(*place) for place in list(others)[: max(RESULTS - len(cited), 0)])]
    rivals = list(dict.fromkeys(one.key for one in cited if is_product(context.corpus.listings[one.key].schema)))
    if len(rivals) > 1:
        return ask_which(context, request, rivals, results)
    agrees = local.status is Status.ANSWERED and _holds(local.quotations, choice.marks[0])
    return replace(
        quoting(context, request, choice.excerpts, results),
        # The model read the printed value. A note gives the admin's, and the short answer must not contradict it.
        message="" if _corrected(context, choice) else choice.answer,
        confidence=local.confidence if agrees else None,
    )


def comparison_of(context: Context, request: Request, chosen: Sequence[ModelChoice | None], local: Answer) -> Answer:
    """The local comparison, with the model's answer in place of each row that it answered."""
    pairs = [(row.key, row, choice) for row, choice in zip(local.rows, chosen, strict=True) if row.key]
    cells = [
        _cell(context, request, key, row, choice) if choice else _local_cell(key, row, local)
        for key, row, choice in pairs
    ]
    made = tabulated(context, cells, in_full=request.page > 0)
    rows = tuple(
        replace(new, confidence=old.confidence if not choice or _agrees(old, choice) else None)
        for new, (_, old, choice) in zip(made.rows, pairs, strict=True)
    )
    confidence = None if any(row.confidence is None for row in rows) else made.confidence
    return replace(local, status=made.status, results=made.results, rows=rows, confidence=confidence)


def _not_stated(context: Context, request: Request, matches: Sequence[Match], local: Answer) -> Answer:
    """A `not_found` answer, which offers the local answer's quotations as the closest clauses."""
    if local.status is Status.NOT_FOUND:
        return local
    closest = Evidence(matches, tuple(one for quotation in local.quotations for one in excerpts_of(quotation)))
    answer = not_found(context, request, query_of(context, request), closest, scope_of(context, request))
    return replace(answer, confidence=None)


def _cited(context: Context, choice: ModelChoice, question: str) -> list[Citation]:
    """Each quoted section, with the first words quoted from it as its highlight. The stance is that of the first."""
    cited: list[Citation] = []
    for key, index, span in choice.marks:
        if not _among(key, index, cited):
            cited.append(context.cite(key, index, span))
    key, index, span = choice.marks[0]
    stance = None if heard("asks_detail", question) else choice.stance
    if not stance and asks_stance(question):
        stance = stance_of(context.section(key, index), span, question)
    return [replace(cited[0], stance=stance), *cited[1:]]


def _cell(context: Context, request: Request, key: int, row: Row, choice: ModelChoice) -> ComparisonCell:
    if not choice.marks:
        return ComparisonCell(key, Finding.NOT_STATED, row.topic, confidence=row.confidence or 0.0)
    results = _cited(context, choice, row.topic or request.topic)
    corrected = [value_of(one, context.section(key, one.section), request.say) for one in _corrected(context, choice)]
    return ComparisonCell(
        key,
        Finding.STATED,
        row.topic,
        value=request.say("separator").join(corrected) or choice.answer,
        stance=results[0].stance,
        excerpts=choice.excerpts,
        results=tuple(results),
        confidence=row.confidence or 0.0,
    )


def _local_cell(key: int, row: Row, local: Answer) -> ComparisonCell:
    """The cell that a row was made from."""
    starts = [one.result for one in local.rows if one.result is not None]
    edges = dict(pairwise([*starts, len(local.results)]))
    return ComparisonCell(
        key,
        row.finding,
        row.topic,
        row.value,
        stance=row.stance,
        excerpts=tuple(one for quotation in row.quotations for one in excerpts_of(quotation)),
        results=() if row.result is None else local.results[row.result : edges[row.result]],
        confidence=row.confidence or 0.0,
    )


def _corrected(context: Context, choice: ModelChoice) -> list[Fact]:
    return list(filter(is_overruled, quoted_facts(context, choice.excerpts)))


def _agrees(row: Row, choice: ModelChoice) -> bool:
    if not choice.marks:
        return row.finding is Finding.NOT_STATED
    return row.finding is Finding.STATED and _holds(row.quotations, choice.marks[0])


def _holds(quotations: Sequence[Quotation], mark: Excerpt) -> bool:
    lines = (line for one in quotations if (one.key, one.section) == mark[:2] for line in one.lines)
    return any(line.span.overlaps(mark.span) for line in lines)


def _among(key: int, section: int, cited: Sequence[Citation]) -> bool:
    return any((one.key, one.section) == (key, section) for one in cited)
