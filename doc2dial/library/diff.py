"""Which clauses and facts differ between two documents. People's corrections are not differences."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from doc2dial.core.difference import ClauseChange, Difference, FactChange
from doc2dial.core.document import Document, Section
from doc2dial.core.matching.edits import edits_between
from doc2dial.core.matching.order import in_order
from doc2dial.core.matching.parts import Part
from doc2dial.core.matching.places import Matching
from doc2dial.library import documents
from doc2dial.library.access import Access
from doc2dial.library.fact_table import statement
from doc2dial.store import extractions


def between(access: Access, old: int, new: int) -> Difference:
    return compare(_with_found_facts(access, old), _with_found_facts(access, new))


def compare(old: Document, new: Document) -> Difference:
    clauses = tuple(_clause_changes(Matching(old.sections, new.sections)))
    return Difference(clauses, _fact_changes(old, new, clauses))


def _with_found_facts(access: Access, key: int) -> Document:
    document = documents.load(access, key)
    with access.storage.database.read() as connection:
        return replace(document, facts=extractions.found_facts(connection, key))


def _clause_changes(matching: Matching) -> Iterator[ClauseChange]:
    """In the new document's order. A removed clause comes after the one that it followed."""
    in_place = dict(in_order(matching.partners))
    origins = {new: old for old, new in matching.partners.items()}
    removed_after = defaultdict[int, list[Part]](list)
    last = -1
    for position, part in enumerate(matching.old_parts):
        last = in_place.get(position, last)
        if position not in matching.partners:
            removed_after[last].append(part)
    yield from (_change(matching, part, None) for part in removed_after[-1])
    for position, part in enumerate(matching.new_parts):
        origin = origins.get(position)
        change = _change(matching, None if origin is None else matching.old_parts[origin], part)
        if change.kind != "moved" or change.heading_changed or origin not in in_place:
            yield change
        yield from (_change(matching, each, None) for each in removed_after[position])


def _change(matching: Matching, old: Part | None, new: Part | None) -> ClauseChange:
    before, after = _as_section(matching.old, old), _as_section(matching.new, new)
    offsets = (old.text_at.span.start if old else 0, new.text_at.span.start if new else 0)
    if old is None or new is None:
        return ClauseChange("removed" if old else "added", before, after, (), offsets)
    edits = edits_between(old.text, new.text)
    return ClauseChange("changed" if edits else "moved", before, after, edits, offsets)


def _as_section(sections: Sequence[Section], part: Part | None) -> Section | None:
    if part is None:
        return None
    whole = sections[part.text_at.section]
    if (part.path, part.text) == (whole.path, whole.text):
        return whole
    page = whole.page if part.heading_at.in_heading else whole.page_at(part.heading_at.span.start)
    return Section(whole.index, part.path, part.text, whole.level, whole.parent, page)


def _fact_changes(old: Document, new: Document, clauses: Sequence[ClauseChange]) -> tuple[FactChange, ...]:
    """Only changed clauses count, since a model may find other facts in the same words."""
    before = _values(old, {change.old.index for change in clauses if change.old})
    after = _values(new, {change.new.index for change in clauses if change.new})
    changes = (
        FactChange(name, _only_in(before[name], after[name]), _only_in(after[name], before[name]))
        for name in sorted({*before, *after})
    )
    return tuple(change for change in changes if change.old or change.new)


def _values(document: Document, changed: Collection[int]) -> dict[str, dict[str, bool]]:
    """Each relation's values, and whether a changed section states each."""
    values = defaultdict[str, dict[str, bool]](dict)
    for fact in document.facts:
        stated, text = values[fact.relation], statement(document, fact).text
        stated[text] = stated.get(text, False) or fact.section in changed
    return values


def _only_in(values: dict[str, bool], others: Collection[str]) -> tuple[str, ...]:
    return tuple(value for value, is_changed in values.items() if is_changed and value not in others)
