"""Cells that are filled from stored facts."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from doc2dial.core.answer import Excerpt, Finding
from doc2dial.core.document import Fact, Section, Span
from doc2dial.core.schema import Relation, ValueType
from doc2dial.dialogue.cells.cell import ComparisonCell
from doc2dial.dialogue.clause_numbers import title_of
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.facts import is_overruled, value_of
from doc2dial.dialogue.language import Speech, content_words
from doc2dial.dialogue.reply import one_line

_MOST_FACTS = 6
_LONGEST_QUALIFIER = 60  # characters
_PHRASE_END = re.compile(r"[,;.，；。|(（]| (?:and|or) ")
_WORDY = (ValueType.CLAUSE, ValueType.PHRASE, ValueType.TEXT)


def stated_facts(
    context: Context, relation: Relation, keys: Collection[int], qualifier: frozenset[str] = frozenset()
) -> dict[int, list[Fact]]:
    """Each document's facts of this relation, in its order. With a qualifier, only those whose clause has its words."""
    stated = defaultdict(list)
    for key, fact in context.corpus.facts(relation.name, keys):
        if not qualifier or qualifier <= _words_around(fact, context.section(key, fact.section)):
            stated[key].append(fact)
    return {key: sorted(stated[key], key=lambda fact: (fact.section, fact.object)) for key in keys if key in stated}


def stated_cells(context: Context, say: Speech, relation: Relation, keys: Collection[int]) -> dict[int, ComparisonCell]:
    """A cell, under the relation's label, for each of these documents that states it."""
    label = relation.labelled(say.chinese)
    stated = stated_facts(context, relation, keys)
    return {key: replace(fact_cell(context, say, relation, key, facts), topic=label) for key, facts in stated.items()}


def fact_cell(context: Context, say: Speech, relation: Relation, key: int, facts: Sequence[Fact]) -> ComparisonCell:
    """Every different value that the document states, each with what it is about and with its clause."""
    kept = _labelled(context, say, relation, key, facts)
    firsts = {fact.section: fact for fact in reversed(kept.values())}
    cited = [firsts[index] for index in dict.fromkeys(fact.section for fact in kept.values())]
    return ComparisonCell(
        key,
        Finding.STATED,
        value=say("separator").join(
            one for one, fact in kept.items() if relation.type not in _WORDY or is_overruled(fact)
        ),
        normals=tuple(fact.value for fact in kept.values() if fact.value),
        excerpts=tuple(Excerpt(key, fact.section, fact.clause) for fact in kept.values() if not fact.in_heading),
        results=tuple(context.cite(key, one.section, None if one.in_heading else one.object) for one in cited),
        confidence=max(fact.confidence for fact in facts),
    )


def _labelled(context: Context, say: Speech, relation: Relation, key: int, facts: Sequence[Fact]) -> dict[str, Fact]:
    """The facts by how they read, as in "24 months (dental care)". General ones come first, and repeats are dropped."""
    sections = {fact.section: context.section(key, fact.section) for fact in facts}
    labels = content_words(relation.label), content_words(relation.label_zh)
    general = {index for index, one in sections.items() if any(label <= content_words(one.heading) for label in labels)}
    differ = len({fact.value or value_of(fact, sections[fact.section], say) for fact in facts}) > 1
    kept: dict[tuple[str, str], tuple[str, Fact]] = {}
    for fact in sorted(facts, key=lambda one: (bool(one.about), one.section not in general, -one.confidence)):
        section = sections[fact.section]
        value, qualifier = value_of(fact, section, say), fact.about
        if differ:
            qualifier = _qualifier(fact, section, facts, is_general=fact.section in general)
        shown = f"{value} ({one_line(qualifier, _LONGEST_QUALIFIER)})" if qualifier else value
        kept.setdefault((fact.value or value, qualifier), (shown, fact))
    return dict(list(kept.values())[:_MOST_FACTS])


def _qualifier(fact: Fact, section: Section, facts: Sequence[Fact], is_general: bool) -> str:
    """What tells this value from the document's others: what it is about, the words after it, or else its heading."""
    condition = fact.words(section, fact.condition) if fact.condition else ""
    is_apart = not is_general and any(one.section != fact.section for one in facts)
    if fact.about or condition:
        return ", ".join(dict.fromkeys(filter(None, (fact.about, condition))))
    bare = (one for one in facts if one.section == fact.section and not (one.about or one.condition))
    if any(one.value != fact.value for one in bare):
        following = fact.words(section, Span(fact.object.end, fact.clause.end))
        return _PHRASE_END.split(following)[0].strip()
    return title_of(section.heading) if is_apart else ""


def _words_around(fact: Fact, section: Section) -> frozenset[str]:
    return content_words(f"{fact.about} {section.heading} {fact.words(section, fact.clause)}")
