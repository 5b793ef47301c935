"""An admin's corrections: a form for each kind, and what saving it does."""

import re
from collections.abc import Callable
from dataclasses import replace

from doc2dial.core.document import Document, Fact, Span, section_at
from doc2dial.core.errors import ConflictError, InputError, NotFoundError
from doc2dial.core.values import find_values
from doc2dial.ui.events import Position, Reply, Visit


def heading_form(visit: Visit, key: Position, section: Position) -> Reply:
    chosen = section_at(visit.library.document(key), section)
    return {"dialog": visit.render("document.heading_form", key=key, section=chosen)}


def new_heading_form(visit: Visit, key: Position, section: Position, words: str = "", at: Position = 0) -> Reply:
    chosen = section_at(visit.library.document(key), section)
    return {"dialog": visit.render("document.new_heading_form", key=key, section=chosen, words=words.strip(), at=at)}


def fact_form(
    visit: Visit, key: Position, section: Position, fact: Position | None = None, words: str = "", at: Position = 0
) -> Reply:
    """Show the form for the document's fact with this number, or for a new fact on the selected words."""
    document = visit.library.document(key)
    old = None if fact is None else _fact(visit, document, fact)
    if old:
        section, at = old.section, old.object.start
        words = old.words(document.sections[section], old.object)
    schemas = sorted(visit.library.schemas().values(), key=lambda schema: schema.name != document.schema)
    html = visit.render(
        "document.fact_form",
        key=key,
        section=section,
        number=fact,
        old=old,
        clause=old.words(document.sections[section], old.clause) if old else "",
        words=words.strip(),
        at=at,
        schemas=schemas,
    )
    return {"dialog": html}


def save_heading(visit: Visit, key: Position, section: Position, title: str, level: int) -> Reply:
    return _saved(visit, key, lambda: visit.library.correct_heading(key, section, title=title, level=level), section)


def remove_heading(visit: Visit, key: Position, section: Position) -> Reply:
    return _saved(visit, key, lambda: visit.library.remove_heading(key, section), max(0, section - 1))


def add_heading(visit: Visit, key: Position, section: Position, words: str, at: Position, level: int) -> Reply:
    span = _located(visit, section_at(visit.library.document(key), section).text, words, at)
    return _saved(visit, key, lambda: visit.library.add_heading(key, section, span, level), section + 1)


def save_fact(
    visit: Visit,
    key: Position,
    section: Position,
    relation: str,
    words: str,
    at: Position,
    value: str = "",
    fact: Position | None = None,
) -> Reply:
    """Save a fact. Its value is read from the words if it is empty, or if only the words were changed."""
    document = visit.library.document(key)
    old = None if fact is None else _fact(visit, document, fact)
    base = old or Fact("", relation, section, Span(0, 0), Span(0, 0))
    chosen = section_at(document, base.section)
    text = chosen.heading if base.in_heading else chosen.text
    span = _located(visit, text, words, at)
    if not value.strip() or (span != base.object and value == base.value):
        value = _normal_form(visit, relation, span.of(text))
    new = replace(base, relation=relation, object=span, value=value.strip() or None)
    return _saved(visit, key, lambda: visit.library.correct_fact(key, old, new), base.section)


def remove_fact(visit: Visit, key: Position, fact: Position) -> Reply:
    old = _fact(visit, visit.library.document(key), fact)
    return _saved(visit, key, lambda: visit.library.correct_fact(key, old, None), old.section)


def undo_correction(visit: Visit, key: Position, section: Position, correction: Position) -> Reply:
    return {"key": visit.library.undo_correction(key, correction), "section": section, "notice": visit.say("undone")}


EVENTS = (
    *(heading_form, new_heading_form, fact_form),
    *(save_heading, remove_heading, add_heading, save_fact, remove_fact, undo_correction),
)


def _saved(visit: Visit, seen: int, save: Callable[[], int], section: int) -> Reply:
    """Save, and go to the corrected section. If the document was changed there meanwhile, show it as it is now."""
    try:
        return {"key": save(), "section": section, "notice": visit.say("corrected")}
    except ConflictError:
        key = visit.library.edition(seen).current_key
        return {"key": key, "section": section, "notice": visit.say("correction_conflict"), "failed": True}


def _fact(visit: Visit, document: Document, number: int) -> Fact:
    if number >= len(document.facts):
        raise NotFoundError(visit.say("no_such_fact"))
    return document.facts[number]


def _located(visit: Visit, text: str, words: str, at: int) -> Span:
    """Find the occurrence of these words nearest to an offset. Any space also matches a line or cell break."""
    pattern = r"[\s|]+".join(re.escape(word) for word in words.split() if word != "|")
    found = (
        min(re.finditer(pattern, text), key=lambda match: abs(match.start() - at), default=None) if pattern else None
    )
    if found is None:
        raise InputError(visit.say("words_not_found"))
    return Span(*found.span())


def _normal_form(visit: Visit, relation: str, words: str) -> str:
    schemas = visit.library.schemas().values()
    kind = next((schema.by_name[relation].type for schema in schemas if relation in schema.by_name), None)
    return next((value.normal or "" for value in find_values(words) if value.type == kind), "")
