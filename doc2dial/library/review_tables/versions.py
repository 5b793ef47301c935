"""How a cell follows its document into a new version: its sign-off is carried over, or it is marked as changed."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.answer import Excerpt, Finding
from doc2dial.core.document import Span
from doc2dial.core.matching.parts import squeezed
from doc2dial.core.records import Edition
from doc2dial.core.review_tables import CellAnswer, CellClause, ReviewCell
from doc2dial.library.access import Access
from doc2dial.library.checked import unchanged_under
from doc2dial.store.review_tables import StoredCell


def cells_after(access: Access, edition: Edition, old: Sequence[StoredCell], found: CellAnswer) -> list[ReviewCell]:
    """The cells to keep once this answer is found: the new one, after the earlier one if it differs from that.

    It is compared with the oldest that is kept, so a change stays marked through later versions until signed off.
    """
    new = ReviewCell(edition.key, found)
    if not old:
        return [new]
    file, earlier = old[0]
    if file == edition.file:
        return [earlier if earlier.sign_off else new]
    if earlier.sign_off and earlier.sign_off.correction:
        moved = _moved(access, earlier.sign_off.correction, edition.key)
        return [replace(new, sign_off=replace(earlier.sign_off, correction=moved))] if moved else [earlier, new]
    silent = earlier.sign_off is None and Finding.STATED not in (earlier.found.finding, found.finding)
    same = silent or _substance(access, earlier.found) == _substance(access, found)
    return [replace(new, sign_off=earlier.sign_off)] if same else [earlier, new]


def _substance(access: Access, answer: CellAnswer) -> object:
    """What must be equal for two answers to be the same. Any sentence of a cited section may qualify the value."""
    sections = {squeezed(_text_of(access, clause)) for clause in answer.clauses}
    return answer.finding, answer.normals or squeezed(answer.value), answer.stance, sections


def _moved(access: Access, correction: CellAnswer, key: int) -> CellAnswer | None:
    """The correction under another key, if it cites a clause and that is unchanged there."""
    clauses = []
    for clause in correction.clauses:
        span = clause.highlight or Span(0, len(_text_of(access, clause)))
        if (now := unchanged_under(access, Excerpt(clause.key, clause.section, span), key)) is None:
            return None
        section = access.storage.document(key).sections[now.section]
        page = section.page_at(now.span.start)
        clauses.append(CellClause(key, now.section, section.path, page, clause.text, clause.highlight and now.span))
    return replace(correction, clauses=tuple(clauses)) if clauses else None


def _text_of(access: Access, clause: CellClause) -> str:
    section = access.storage.document(clause.key).sections[clause.section]
    return section.text or section.heading
