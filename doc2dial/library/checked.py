"""Checked answers: where each one's clause stands today, and which of them answers a question."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from doc2dial.core.answer import Excerpt, Message
from doc2dial.core.document import Section, Span
from doc2dial.core.records import Edition
from doc2dial.library.access import Access
from doc2dial.store import review
from doc2dial.store.review import StoredCheck


@dataclass(frozen=True, slots=True)
class CheckedAnswer:
    """`words` are what the admin chose in `section` of `edition`.

    `current` is where those words stand in the document's current version. It is None once the section has changed or
    the document has been removed: the answer has then lapsed.
    """

    id: int
    question: str
    edition: Edition
    section: Section
    words: str
    current: Excerpt | None
    author: str
    made_at: datetime


def checked_answers(access: Access) -> list[CheckedAnswer]:
    """Those in documents that the viewer may see, latest first."""
    return [_followed(access, check, edition) for check, edition in _visible(access)]


def find(access: Access, question: str, keys: Collection[int]) -> Excerpt | None:
    """The checked answer to this question or to a paraphrase of it, in the documents with these keys."""
    candidates = [pair for pair in _visible(access) if pair[1].current_key in keys]
    if not candidates:
        return None
    from doc2dial.dialogue import query_for
    from doc2dial.library.paraphrases import similarity

    corpus = access.corpus()
    query, _ = query_for(corpus, [Message("user", question)])
    scored = []
    for check, edition in candidates:
        theirs, scope = query_for(corpus, [Message("user", check.question)])
        # An answer to a question about one product is not given to a question that could be about others too.
        if scope.issuperset(keys):
            section = access.storage.document(check.key).sections[check.section]
            clause = f"{section.heading}\n{section.text[check.span_start : check.span_end]}"
            scored.append((similarity(corpus.embedder, query.text, theirs.text, clause), check, edition))
    for score, check, edition in sorted(scored, key=lambda each: -each[0]):
        if score and (excerpt := _followed(access, check, edition).current):
            return excerpt
    return None


def _visible(access: Access) -> list[tuple[StoredCheck, Edition]]:
    with access.storage.database.read() as connection:
        checks = review.checks(connection)
    editions = access.editions({check.key for check in checks}) if checks else {}
    return [(check, editions[check.key]) for check in checks if check.key in editions]


def _followed(access: Access, check: StoredCheck, edition: Edition) -> CheckedAnswer:
    chosen = Excerpt(check.key, check.section, Span(check.span_start, check.span_end))
    section = access.storage.document(check.key).sections[check.section]
    current = unchanged_under(access, chosen, edition.current_key) if edition.current_key else None
    words = chosen.span.of(section.text)
    return CheckedAnswer(check.id, check.question, edition, section, words, current, check.author, check.made_at)


def unchanged_under(access: Access, chosen: Excerpt, key: int) -> Excerpt | None:
    """The same words under another key. Their whole section must be unchanged, since any sentence may qualify them."""
    if key == chosen.key:
        return chosen
    from doc2dial.core.matching.parts import Place, squeezed
    from doc2dial.core.matching.places import Matching

    old, new = access.storage.document(chosen.key).sections, access.storage.document(key).sections
    if not (found := Matching(old, new).follow(Place(chosen.section, chosen.span), chosen.span)):
        return None
    place = found[1]
    same = squeezed(old[chosen.section].text) == squeezed(new[place.section].text)
    return Excerpt(key, place.section, place.span) if same else None
