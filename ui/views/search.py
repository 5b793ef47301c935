"""A plain search of the library's sections: by words, or for clauses like a given one."""

from itertools import pairwise
from typing import Annotated

from pydantic import Field

from doc2dial.core.answer import Citation
from doc2dial.core.document import Span, section_at
from doc2dial.retrieval.terms import content_terms, words
from doc2dial.ui.events import Position, Reply, Visit
from doc2dial.ui.filters import FilterField, filter_of
from doc2dial.ui.marks import Mark, MarkedPiece, pieces
from doc2dial.ui.views.view import View

_RESULTS = 30
_SNIPPET_CHARACTERS = 360
_CLAUSE_CHARACTERS = 600  # of a section, to find its like by


def search(
    visit: Visit,
    search: Annotated[str, Field(max_length=4000)] = "",
    within: Position | None = None,
    like: Position | None = None,
    section: Position = 0,
    **filtered: FilterField,
) -> Reply:
    """`within` is a document's key. Without words, `like` and `section` name the clause to find others like."""
    library, query = visit.library, search.strip()
    model, filter = None, filter_of(filtered)
    if like and not query:
        chosen = section_at(library.document(like), section)
        model = library.edition(like), chosen
        query = f"{chosen.heading}\n{chosen.text}".strip()[:_CLAUSE_CHARACTERS]
    found = library.search(query, _RESULTS, library.narrowed([within] if within else None, filter)) if query else []
    if model:
        found = [each for each in found if (each.key, each.section) != (model[0].current_key, section)]
    terms = frozenset(() if model else content_terms(query))
    html = visit.render(
        "search.view",
        results=[(each, _snippet(each, terms)) for each in found],
        searched=bool(query),
        model=model,
        filter=filter,
        within=library.edition(within) if within else None,
    )
    return {"parts": {"list": html}}


VIEW = View(search, search="search_clauses")


def _snippet(citation: Citation, terms: frozenset[str]) -> list[MarkedPiece]:
    """The start of the best passage, with the words that were searched for marked."""
    start, end = citation.highlight or (0, len(citation.text))
    text = citation.text[start:end]
    text = text if len(text) <= _SNIPPET_CHARACTERS else f"{text[:_SNIPPET_CHARACTERS]}…"
    found = words(text)
    # A Chinese character is marked only as half of a pair that was searched for, unless it was searched for alone.
    pairs = [
        (one, other) for one, other in pairwise(found) if not one.term.isascii() and one.term + other.term in terms
    ]
    paired = {character for term in terms if len(term) > 1 and not term.isascii() for character in term}
    wanted = {word for word in found if word.term in terms - paired}.union(*pairs)
    marks = [Mark(Span(word.start, word.end)) for word in found if word in wanted]
    return pieces(text, Span(0, len(text)), marks)
