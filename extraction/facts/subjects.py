"""What a fact is about: the nearest entity, else an ancestor heading, else the document's product or title."""

import re
from collections.abc import Sequence

from doc2dial.core.document import Span
from doc2dial.core.text import HAN, fold_aligned
from doc2dial.extraction.facts.candidates import Candidate
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.structure.numbering import number_of

_ENTITY = re.compile(
    r"\b(?!(?:The|This|Your|Our|Each|Any|Under|For|If|In|A|An)\b)(?:[A-Z][\w&'’-]*\s+){1,6}(?:Rider|Plan|Endorsement|Add-on)\b"
    rf"|(?<=[《“「])[^《》“”「」]{{2,40}}(?:险|計劃|计划)(?:[（(][^（()）]{{1,10}}[)）]|[A-Z]款)?(?=[》”」])"
)
_NAMES_A_PART = re.compile(
    rf"\S\s+(?:rider|plan|endorsement|add-on|benefit|cover)$|[{HAN}]{{2}}(?:保险金|津贴|保险|寿险|附约)(?:\(.{{1,10}}\)|条款)?$"
)
_ABOUT_ALL_PARTS = re.compile(r"\b(?:of|the|your|our|this|general)\b|申请|如何|给付|领取|的")


class Subjects:
    """`named` are the facts that name the document's articles, at most one each."""

    def __init__(self, clauses: Clauses, named: Sequence[Candidate]) -> None:
        self._document = clauses.document
        self._names = {candidate.clause.article: candidate.value or candidate.words for candidate in named}

    def of(self, candidate: Candidate, tagged: Sequence[Span] = ()) -> str:
        """`tagged` are the subjects that the tagger found in the candidate's clause."""
        clause, span = candidate.clause, candidate.span
        whole = self._whole(clause.article)
        if (candidate.value or candidate.words) == whole:
            return whole
        entities = [*tagged, *(Span(*match.span()) for match in _ENTITY.finditer(clause.text))]
        if apart := [entity for entity in entities if entity.end <= span.start or entity.start >= span.end]:
            nearest = min(apart, key=lambda entity: (entity.start >= span.end, abs(entity.end - span.start)))
            return tidy(nearest.of(clause.text))
        for heading in reversed(clause.section.path[1 if clause.article >= 0 else 0 :]):
            number = number_of(heading)
            name = tidy(heading[number.end if number else 0 :])
            if _NAMES_A_PART.search(folded := fold_aligned(name)) and not _ABOUT_ALL_PARTS.search(folded):
                return name
        return whole

    def _whole(self, article: int) -> str:
        heading = self._document.sections[article].heading if article >= 0 else self._document.title
        return self._names.get(article, heading)
