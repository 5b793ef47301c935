"""What a value applies to: the illness of a waiting period, or who gives a notice and of what."""

import re

from doc2dial.core.blocks import CELL_BREAK
from doc2dial.core.numbering import number_of
from doc2dial.core.schema import Relation, Schema
from doc2dial.core.text import WORD, fold_aligned
from doc2dial.core.values import QUANTITIES
from doc2dial.extraction.facts.candidates import FactCandidate
from doc2dial.extraction.facts.conditions import condition_of
from doc2dial.extraction.facts.lexicon import lexicon
from doc2dial.extraction.facts.names import tidy
from doc2dial.extraction.facts.patterns import compiled

_REACH = 400  # characters on each side of the value
_LONGEST = 160
_OPENING = re.compile(r"(?i)^[•■▪●*\s-]*(?:\(?\d{0,2} ?[a-z\d][.)] )?(?:(?:the|an?|any|your|this) (?!party|of\b))?")


def varies(relation: Relation) -> bool:
    """Whether one document may give the relation a different value for each case."""
    return relation.type in QUANTITIES and relation.repeats


def about(candidate: FactCandidate, schema: Schema) -> str:
    """Find what a value is about. Try the relation's `about` patterns, its table row's label, then the schema's."""
    relation = candidate.relation
    if not (relation.about or varies(relation)):
        return ""
    line = _line(candidate)
    if words := _captured(relation, relation.about, line):
        return words
    return (_row_label(candidate) or _captured(relation, schema.about, line)) if varies(relation) else ""


def _line(candidate: FactCandidate) -> str:
    """`headings » sentence`, as printed, with the object between ⟦ and ⟧."""
    clause, (start, end) = candidate.clause, candidate.span
    path = clause.section.path[clause.article >= 0 :]  # without the product's own name
    headings = [heading[number.end if (number := number_of(heading)) else 0 :] for heading in path[-2:]]
    lead = clause.lead if path and CELL_BREAK not in clause.lead else ""
    above = " / ".join(filter(None, map(str.strip, (*headings, lead))))
    text = clause.text
    return tidy(f"{above} » {text[max(0, start - _REACH) : start]}⟦{text[start:end]}⟧{text[end : end + _REACH]}")


def _captured(relation: Relation, patterns: tuple[str, ...], line: str) -> str:
    folded = fold_aligned(line)
    for match in filter(None, (compiled(pattern).search(folded) for pattern in patterns)):
        groups = (line[slice(*match.span(number))] for number in range(1, match.re.groups + 1))
        parts = [_OPENING.sub("", re.sub("[⟦⟧]", "", group).strip(" ,.:;，。：；")) for group in groups]
        words = ", ".join(part for part in parts if part and not _names_the_relation(relation, part))
        if words and len(words) <= _LONGEST:
            return words
    return ""


def _row_label(candidate: FactCandidate) -> str:
    text = candidate.clause.text
    span = condition_of(text, candidate.span, []) if CELL_BREAK in text[: candidate.span.start] else None
    label = _OPENING.sub("", tidy(span.of(text))) if span else ""
    return "" if len(label) > _LONGEST or _names_the_relation(candidate.relation, label) else label


def _names_the_relation(relation: Relation, words: str) -> bool:
    """Whether the words add nothing to the relation's name, like "The overall deductible" or "this plan"."""
    own = fold_aligned(" ".join((relation.label, relation.label_zh, *relation.headings)))
    said = {word.removesuffix("s") for word in WORD.findall(fold_aligned(words)) if not word.isdigit()}
    return said <= {word.removesuffix("s") for word in WORD.findall(own)} | lexicon().general_words
