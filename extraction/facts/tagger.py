"""Running the relation tagger over the clauses that screening has picked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from doc2dial.core.document import Span
from doc2dial.core.models import session
from doc2dial.core.schema import ValueType
from doc2dial.extraction.facts.candidates import FactCandidate, RelationSearch
from doc2dial.extraction.facts.clauses import Clause, Clauses
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.facts.patterns import context
from doc2dial.extraction.facts.tokens import Array, ClauseTokens, batch_of, tokens_of
from doc2dial.extraction.models.tagging import OUTSIDE, Scheme

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

SUBJECT = "S"
_BATCH = 16
_PROPOSED = -1.0  # logits
_SURE_SUBJECT = 3.0  # logits
_LONGEST_PROPOSAL = 120
_BREAK = re.compile("[，；;。\n]")


def open_network(path: Path) -> "InferenceSession":
    """Open an ONNX file without caching it, since a model may be trained again into the same folder."""
    return session.__wrapped__(path)


def candidates_by_clause(searches: Sequence[RelationSearch]) -> dict[int, dict[int, list[FactCandidate]]]:
    """Group the candidates by their clause's index, and then by the position of their search."""
    wanted: dict[int, dict[int, list[FactCandidate]]] = {}
    for position, search in enumerate(searches):
        for clause in search.screened if search.relation.type is ValueType.TEXT else ():
            wanted.setdefault(clause.index, {})[position] = []
        for candidate in search.candidates:
            wanted.setdefault(candidate.clause.index, {}).setdefault(position, []).append(candidate)
    return wanted


@dataclass(frozen=True, slots=True)
class Tagger:
    network: "InferenceSession"
    tokenizer: Tokenizer
    scheme: Scheme

    def tag(self, clauses: Clauses, searches: Sequence[RelationSearch]) -> dict[int, list[Span]]:
        """Give each candidate its `edges`, add free text that only the tagger finds, and return subjects by clause."""
        wanted = candidates_by_clause(searches)
        subjects = {}
        for clause, tokens, logits in self._read(clauses, [clauses.all[index] for index in wanted]):
            subjects[clause.index] = self._spans(SUBJECT, tokens, logits, _SURE_SUBJECT)
            for position, candidates in wanted[clause.index].items():
                relation = searches[position].relation
                label, known = f"O-{relation.name}", {candidate.span for candidate in candidates}
                spans = self._spans(label, tokens, logits, _PROPOSED) if relation.type is ValueType.TEXT else ()
                added = [
                    FactCandidate(relation, clause, span, tidy(span.of(clause.text)), context(clauses, clause, span))
                    for span in spans
                    if span not in known and not _BREAK.search(span.of(clause.text))
                ]
                searches[position].candidates += added
                begin = self.scheme.begin(label)
                for candidate in (*candidates, *added):
                    if covering := tokens.covering(candidate.extent):
                        candidate.edges = float(logits[covering[0], begin]), float(logits[covering[1], begin + 1])
        return subjects

    def _read(self, clauses: Clauses, chosen: list[Clause]) -> Iterator[tuple[Clause, ClauseTokens, Array]]:
        chosen = sorted(chosen, key=lambda clause: len(clause.text))
        for start in range(0, len(chosen), _BATCH):
            group = chosen[start : start + _BATCH]
            rows = [tokens_of(clauses, clause, self.tokenizer) for clause in group]
            logits = self.network.run(None, batch_of(rows))[0]
            for clause, tokens, scores in zip(group, rows, logits, strict=True):
                yield clause, tokens, scores[: len(tokens.ids)]

    def _spans(self, label: str, tokens: ClauseTokens, logits: Array, least: float) -> list[Span]:
        begin, end = self.scheme.begin(label), self.scheme.end(label)
        begins, ends = ((logits[:, tag] > least) & (tokens.ends > 0) for tag in (begin, end))
        if not begins.any():
            return []
        tagged = self.scheme.decode(np.where(begins, begin, np.where(ends, end, OUTSIDE)))
        spans = [Span(int(tokens.starts[first]), int(tokens.ends[last])) for _, first, last in tagged if ends[last]]
        return [span for span in spans if 1 < span.end - span.start <= _LONGEST_PROPOSAL]
