"""Questions that a document can answer: from its facts and its headings."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from doc2dial.core.document import Document
from doc2dial.core.schema import ValueType
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.corpus import Corpus
from doc2dial.dialogue.language import Speech, heard
from doc2dial.dialogue.replies import title_of
from doc2dial.dialogue.shelf import Shelf
from doc2dial.retrieval.wording import content_terms

_FOLLOW_UPS, _STARTERS, _DOCUMENTS_TRIED = 3, 4, 40
_FROM_FACTS = 2
_LONGEST_TOPIC = 50  # bytes
_DULL = (ValueType.TITLE, ValueType.NAME, ValueType.CITATION, ValueType.TEXT)
_VALUES = (ValueType.DURATION, ValueType.MONEY, ValueType.PERCENTAGE, ValueType.AGE)


class Offer(NamedTuple):
    question: str
    section: int
    is_fact: bool


def starters(corpus: Corpus, within: Collection[int] | None = None) -> list[str]:
    """A few opening questions, each in the language of its document, over as many kinds of document as there are."""
    shelf = Shelf(corpus, within)
    seen: Counter[tuple[str | None, bool]] = Counter()
    turns = {}
    for key in islice((key for key in corpus.listings if key in shelf.keys), _DOCUMENTS_TRIED):
        kind = corpus.listings[key].schema, is_chinese(corpus.listings[key].title)
        turns[key], seen[kind] = seen[kind], seen[kind] + 1
    keys = sorted(turns, key=turns.__getitem__)[:_STARTERS]
    questions = []
    for key in keys:
        say, each = Speech(is_chinese(corpus.listings[key].title)), -(-_STARTERS // len(keys))
        offers = list(islice(_offers(shelf, shelf.document(key), say, -1), _DOCUMENTS_TRIED))
        offers = (offers[turns[key] :] or offers)[:each]
        questions += [say("ask_in", title=shelf.catalogue.title(key), question=one.question) for one in offers]
    return questions[:_STARTERS]


def follow_ups(shelf: Shelf, say: Speech, key: int, shown: int, asked: Collection[str]) -> tuple[str, ...]:
    """About other sections than the one shown, and nothing that was asked already."""
    covered = {term for question in asked for term in content_terms(question)}
    chosen: dict[int, str] = {}
    for question, section, is_fact in _offers(shelf, shelf.document(key), say, shown):
        repeats = section == shown or section in chosen or covered.issuperset(content_terms(question))
        if not repeats and not (is_fact and len(chosen) >= _FROM_FACTS):
            chosen[section] = question
            covered.update(content_terms(question))
        if len(chosen) == _FOLLOW_UPS:
            break
    return tuple(chosen.values())


def _offers(shelf: Shelf, document: Document, say: Speech, shown: int) -> Iterator[Offer]:
    """Facts with a value first, then other facts, then the headings that follow the section shown."""
    if schema := shelf.corpus.schemas.get(document.schema or ""):
        stated = {fact.relation: fact.section for fact in reversed(document.facts) if not fact.in_heading}
        for relation in sorted(schema.relations, key=lambda relation: relation.type not in _VALUES):
            question = next((way for way in relation.asks if is_chinese(way) == say.chinese), "")
            if relation.name in stated and relation.type not in _DULL and content_terms(question):
                yield Offer(question, stated[relation.name], is_fact=True)
    for section in (*document.sections[shown + 1 :], *document.sections[: max(shown, 0)]):
        topic = title_of(section.heading)
        if section.text and len(topic.encode()) <= _LONGEST_TOPIC and content_terms(topic) and not heard("dull", topic):
            topic = topic.lower() if topic.isupper() else topic
            yield Offer(topic if topic[-1] in "?？" else say("ask", topic=topic), section.index, is_fact=False)
