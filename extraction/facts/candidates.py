"""Finding the words that might be a relation's object, and scoring each by the schema's cues."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from doc2dial.core.blocks import CELL_BREAK
from doc2dial.core.document import Span
from doc2dial.core.schema import Relation, ValueType
from doc2dial.core.text import fold_aligned, trimmed
from doc2dial.core.values import QUANTITIES, Conventions, find_values
from doc2dial.extraction.facts.clauses import Clause, Clauses, flattened
from doc2dial.extraction.facts.illustrations import is_in_an_aside
from doc2dial.extraction.facts.names import Named, citations, names, places, tidy
from doc2dial.extraction.facts.patterns import column_header, compiled, context, first_capture, is_about_value, matches
from doc2dial.extraction.facts.titles import titles

# Confidence from cues alone. Each pattern is trusted a little less than the one before it.
FIRST_PATTERN = 0.95
PATTERN_STEP = 0.02
LAST_PATTERN = 0.7
NEAREST_TO_CUE = 0.7
UNDER_CUE = 0.55
UNSUPPORTED = 0.2
DENIED = 0.0
UNREAD = -20.0

_NAMED: dict[ValueType, Callable[[str], Named]] = {
    ValueType.NAME: names,
    ValueType.PLACE: places,
    ValueType.TITLE: titles,
    ValueType.CITATION: citations,
}
_PHRASE = re.compile(r"(?:[^,;:。]|(?<=\d)[,:](?=\d))+")
_DENIAL = re.compile(r"(?:\b(?:no|without(?: any?)?)\s+|无|没有|不设)$")
_ALTERNATIVE = re.compile(
    r"\s*(?:\((?:or )?|or|/|或)\s*"
    r"|.{0,30}\b(?:for|if|in case|where)\b[^;.]{3,100}[,;]?\s(?:and|otherwise|else)\s(?:it is |within )?"
    r"|,? and (?:for|if|in case)\b[^;.,]{3,60}(?:\bis|,) "
    r"|[^。]{0,30}[,;]否则为?"
)
_BARE_CELL = re.compile(r"(?<=\| )\d[\d,.]*(?: \d{3})*[万亿]?(?= \||$)")
_UNIT = re.compile(r"\((?:in |单位:)?([^\d()]{1,12})\)$")
_PAUSE = re.compile(r"[,;](?!\d{2})")
_PREVIOUS_CHARACTERS = 60
_SHORTEST_CLAUSE = 8


@dataclass(slots=True, eq=False)
class FactCandidate:
    """Words that might be a relation's object. `span` indexes the clause's text.

    `pattern` is the position of the first of the relation's patterns that matches. `edges` are the tagger's logits for
    a beginning at the span's first token and for an end at its last.
    """

    relation: Relation
    clause: Clause
    span: Span
    value: str | None
    context: str
    pattern: int | None = None
    score: float = UNSUPPORTED
    edges: tuple[float, float] = (UNREAD, UNREAD)

    @property
    def words(self) -> str:
        return self.span.of(self.clause.text)

    @property
    def extent(self) -> Span:
        """What the models judge: the object, or the whole sentence where the relation's object is a clause."""
        return Span(0, len(self.clause.text)) if self.relation.type is ValueType.CLAUSE else self.span


@dataclass(slots=True)
class RelationSearch:
    """The clauses that one relation reads, and its candidates in them."""

    relation: Relation
    screened: list[Clause]
    candidates: list[FactCandidate]


class Proposer:
    """Finds candidates in one document. Values are looked for once in a clause, however many relations want them."""

    def __init__(self, clauses: Clauses) -> None:
        self.clauses = clauses
        self._values: dict[tuple[int, ValueType], list[tuple[Span, str | None, str]]] = {}

    def propose(self, relation: Relation) -> RelationSearch:
        find = {ValueType.CLAUSE: self._whole, ValueType.TEXT: self._captured}.get(relation.type, self._typed)
        screened = self.clauses.screened(relation)
        found = [candidate for clause in screened for candidate in find(relation, clause)]
        if relation.within and relation.patterns and self.clauses.is_short and self.clauses.has_title:
            # A short document may lack the headings of `within`, so keep the sections in which a pattern matches.
            backed = {candidate.clause.section.index for candidate in found if candidate.pattern is not None}
            found = [candidate for candidate in found if candidate.clause.section.index in backed]
        for candidate in found:
            if candidate.pattern is not None:
                candidate.score = max(FIRST_PATTERN - PATTERN_STEP * candidate.pattern, LAST_PATTERN)
            if any(matches(pattern, candidate.context) for pattern in relation.unless):
                candidate.score = DENIED
        return RelationSearch(relation, screened, found)

    def _typed(self, relation: Relation, clause: Clause) -> list[FactCandidate]:
        found = [
            FactCandidate(relation, clause, span, value, line, _first_match(relation, line))
            for span, value, line in self._values_in(clause, relation.type)
        ]
        if found and not relation.patterns:
            _score_by_cues(relation, clause, found)
        if relation.type in QUANTITIES and relation.repeats:
            _share_with_alternatives(clause, found)
        return found

    def _whole(self, relation: Relation, clause: Clause) -> list[FactCandidate]:
        if len(clause.flat) < _SHORTEST_CLAUSE or (clause.in_heading and not relation.patterns):
            return []
        for kind in relation.marks:
            for span, value, line in self._values_in(clause, kind):
                if (pattern := _first_match(relation, line, about_value=True)) is not None:
                    return [FactCandidate(relation, clause, span, value, line, pattern)]
        line = context(self.clauses, clause)
        whole = FactCandidate(
            relation, clause, Span(0, len(clause.text)), None, line, _first_match(relation, line, False)
        )
        if relation.object and (whole.pattern is not None or not relation.patterns):
            whole.span = first_capture(relation.object, clause.text) or whole.span
        if not relation.patterns:
            _score_by_cues(relation, clause, [whole])
            values = [
                value
                for value in find_values(clause.text, None, self.clauses.conventions)
                if value.type in (relation.marks or QUANTITIES)
            ]
            if len(values) == 1:
                whole.span, whole.value, _ = values[0]
        return [whole]

    def _captured(self, relation: Relation, clause: Clause) -> Iterator[FactCandidate]:
        """Find free text by patterns. The last group is the object, and all the groups together are the value."""
        before = self.clauses.near(clause, -1)
        opening = f"{before.text[-_PREVIOUS_CHARACTERS:] if before else ''} » "
        text, seen = opening + clause.text, set()
        for position, pattern in enumerate(relation.patterns):
            for match in compiled(pattern).finditer(fold_aligned(text)):
                groups = [match.span(group) for group in range(1, (match.lastindex or 0) + 1)] or [match.span()]
                start, end = groups[-1]
                span = trimmed(clause.text, start - len(opening), end - len(opening))
                if start >= len(opening) and span.end > span.start and span not in seen:
                    seen.add(span)
                    value = tidy("".join(text[start:end] for start, end in groups))
                    yield FactCandidate(relation, clause, span, value, context(self.clauses, clause, span), position)

    def _values_in(self, clause: Clause, kind: ValueType) -> list[tuple[Span, str | None, str]]:
        if (clause.index, kind) not in self._values:
            conventions = self.clauses.conventions
            found = (*_find(kind, clause.text, conventions), *_bare_cells(kind, clause, conventions))
            self._values[clause.index, kind] = [
                (span, value, context(self.clauses, clause, span))
                for span, value in found
                if not (kind in QUANTITIES and is_in_an_aside(clause.text, span.start))
            ]
        return self._values[clause.index, kind]


def _find(kind: ValueType, text: str, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    if kind in QUANTITIES:
        return ((value.span, value.normal) for value in find_values(text, kind, conventions))
    if kind in _NAMED:
        return _NAMED[kind](text)
    phrases = (trimmed(text, *match.span()) for match in _PHRASE.finditer(fold_aligned(text)))
    return ((span, None) for span in phrases if span.end - span.start > 1)


def _bare_cells(kind: ValueType, clause: Clause, conventions: Conventions) -> Iterator[tuple[Span, str | None]]:
    """Numbers in a table whose unit stands in their column's header or their row's label: "Waiting period (days)"."""
    if kind not in QUANTITIES or CELL_BREAK not in clause.text:
        return
    for cell in _BARE_CELL.finditer(clause.text):
        span = Span(*cell.span())
        if unit := _UNIT.search(column_header(clause, span)) or _UNIT.search(clause.flat.partition(CELL_BREAK)[0]):
            values = find_values(f"{cell[0]} {unit[1]}", kind, conventions) or find_values(
                f"{unit[1]} {cell[0]}", kind, conventions
            )
            yield from ((span, value.normal) for value in values[:1])


def _first_match(relation: Relation, line: str, about_value: bool | None = None) -> int | None:
    for position, pattern in enumerate(relation.patterns):
        if about_value in (None, is_about_value(pattern)) and matches(pattern, line):
            return position
    return None


def _share_with_alternatives(clause: Clause, found: list[FactCandidate]) -> None:
    """In "15 days if paid monthly, otherwise 30", give the second value the score of the first."""
    for first, second in pairwise(found):
        if second.pattern is None and _ALTERNATIVE.fullmatch(
            fold_aligned(clause.text[first.span.end : second.span.start])
        ):
            second.pattern, second.score = first.pattern, max(first.score, second.score)


def _distance(folded: str, cue: Span, value: Span) -> tuple[int, int]:
    """Measure from a cue to a value in commas, then in characters. A value before its cue counts as further."""
    after = folded[cue.end : value.start]
    before = folded[value.end : cue.start]
    return len(_PAUSE.findall(after + before)), len(after) + 2 * len(before)


def _score_by_cues(relation: Relation, clause: Clause, found: list[FactCandidate]) -> None:
    """Without patterns, a cue takes the nearest value. A cue in a heading or column header takes all under it."""
    folded, cues = fold_aligned(clause.text), [flattened(fold_aligned(cue)) for cue in relation.cues]
    mentions = [match for cue in cues for match in re.finditer(r"\s*".join(map(re.escape, cue.split())), folded)]
    for mention in mentions:
        if relation.type is ValueType.CLAUSE or not _DENIAL.search(folded, 0, mention.start()):
            gaps = [_distance(folded, Span(*mention.span()), candidate.span) for candidate in found]
            found[gaps.index(min(gaps))].score = NEAREST_TO_CUE
    if not mentions:
        above = [*cues, *map(fold_aligned, relation.headings)]
        for candidate in found:
            if any(cue in candidate.context.partition(" » ")[0] for cue in above):
                candidate.score = UNDER_CUE
