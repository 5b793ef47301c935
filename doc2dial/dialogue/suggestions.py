"""Questions that a document can answer: from its facts and its headings."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from doc2dial.core.document import Document
from doc2dial.core.schema import ValueType
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.corpus import Corpus
from doc2dial.dialogue.language import Speech
from doc2dial.dialogue.replies import title_of
from doc2dial.dialogue.shelf import Shelf
from doc2dial.retrieval.wording import content_terms

_FOLLOW_UPS, _STARTERS, _DOCUMENTS_TRIED = 3, 4, 40
_FROM_FACTS = 2
_LONGEST_TOPIC = 50  # bytes
_DULL = (ValueType.TITLE, ValueType.NAME, ValueType.CITATION, ValueType.TEXT)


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
        title = shelf.catalogue.title(key)
        say = Speech(is_chinese(corpus.listings[key].title))
        topics = list(islice(_topics(shelf, shelf.document(key), say, -1), turns[key], None))
        each = -(-_STARTERS // len(keys))
        questions += [say(f"{string}_in", title=title, topic=topic) for string, topic, _ in topics[:each]]
    return questions[:_STARTERS]


def follow_ups(shelf: Shelf, say: Speech, key: int, shown: int, asked: Collection[str]) -> tuple[str, ...]:
    """About other sections than the one shown, the nearest first, and nothing that was asked already."""
    covered = {term for question in asked for term in content_terms(question)}
    chosen: dict[int, str] = {}
    for string, topic, section in _topics(shelf, shelf.document(key), say, shown):
        if section != shown and section not in chosen and not covered.issuperset(content_terms(topic)):
            if string == "ask" or len(chosen) < _FROM_FACTS:
                chosen[section] = say(string, topic=topic)
                covered.update(content_terms(topic))
            if len(chosen) == _FOLLOW_UPS:
                break
    return tuple(chosen.values())


def _topics(shelf: Shelf, document: Document, say: Speech, shown: int) -> Iterator[tuple[str, str, int]]:
    """The string to ask with, the topic, and the section that answers."""
    if schema := shelf.corpus.schemas.get(document.schema or ""):
        stated = {fact.relation: fact.section for fact in reversed(document.facts)}
        for relation in schema.relations:
            if relation.name in stated and relation.type not in _DULL:
                yield "ask_fact", relation.labelled(say.chinese).lower(), stated[relation.name]
    for section in (*document.sections[shown + 1 :], *document.sections[: max(shown, 0)]):
        topic = title_of(section.heading)
        if section.text and len(topic.encode()) <= _LONGEST_TOPIC and content_terms(topic) and topic[-1] not in "?？":
            yield "ask", topic.lower() if topic.isupper() else topic, section.index
