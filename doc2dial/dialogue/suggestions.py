"""Questions that a document can answer, drawn from its facts and its headings."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from doc2dial.core.answer import State
from doc2dial.core.document import Listing
from doc2dial.core.schema import ValueType
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.clause_numbers import title_of
from doc2dial.dialogue.context import Context, allowed_keys
from doc2dial.dialogue.language import Speech, heard
from doc2dial.dialogue.names.editions import superseded
from doc2dial.dialogue.request import Intent, parse
from doc2dial.dialogue.searching import evidence_for, query_of, scope_of
from doc2dial.retrieval.corpus import Corpus
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.recent import by_identity
from doc2dial.retrieval.terms import content_terms

_FOLLOW_UPS = 3
_STARTERS = 4
_SPARE_STARTERS = 3
_DOCUMENTS_TRIED = 40
_FROM_FACTS = 2
_LONGEST_TOPIC = 50  # in UTF-8 bytes
_DULL = (ValueType.TITLE, ValueType.NAME, ValueType.CITATION, ValueType.TEXT)
_VALUES = (ValueType.DURATION, ValueType.MONEY, ValueType.PERCENTAGE, ValueType.AGE)


class _Suggestion(NamedTuple):
    question: str
    section: int
    is_fact: bool


def starters(corpus: Corpus, within: Collection[int] | None = None, options: Options | None = None) -> list[str]:
    """A few opening questions, each in the language of its document, over as many kinds of document as there are."""
    return list(starters_by_key(Context(corpus, allowed_keys(corpus, within), options=options or Options())))


def starters_by_key(context: Context) -> dict[str, int]:
    """The opening questions, each with the key of the document that it names."""
    found = _starters_found(context.corpus.listings)
    if (context.allowed, context.options) not in found:
        found[context.allowed, context.options] = _find_starters(replace(context, state=State()))
    return found[context.allowed, context.options]


@by_identity(16)
def _starters_found(_: Mapping[int, Listing]) -> dict[tuple[frozenset[int], Options], dict[str, int]]:
    """A cache that lasts until the library changes, since each starter costs a search."""
    return {}


def _find_starters(context: Context) -> dict[str, int]:
    listings = context.corpus.listings
    current = context.allowed - superseded(context.directory, context.allowed)
    seen: Counter[tuple[str | None, bool]] = Counter()
    rank_in_kind = {}
    for key in islice((key for key in listings if key in current), _DOCUMENTS_TRIED):
        kind = listings[key].schema, is_chinese(listings[key].title)
        rank_in_kind[key] = seen[kind]
        seen[kind] += 1
    keys = sorted(rank_in_kind, key=rank_in_kind.__getitem__)[:_STARTERS]
    questions: dict[str, int] = {}
    for key in keys:
        say, wanted = Speech(is_chinese(listings[key].title)), -(-_STARTERS // len(keys))
        found = list(islice(_suggestions(context, key, say, -1), _DOCUMENTS_TRIED))
        # Documents of one kind get different questions.
        tried = (found[rank_in_kind[key] :] or found)[: wanted + _SPARE_STARTERS]
        worded = (say("ask_in", title=context.title(key), question=one.question) for one in tried)
        questions |= dict.fromkeys(islice((one for one in worded if _is_answered(context, one, key)), wanted), key)
    return dict(islice(questions.items(), _STARTERS))


def _is_answered(context: Context, question: str, key: int) -> bool:
    """Whether the chat would take the question to be about this document, and be sure of its answer."""
    request = parse(context, question)
    scope = scope_of(context, request)
    return (
        request.intent is Intent.QUESTION
        and scope == {key}
        and evidence_for(context, query_of(context, request), scope).sure
    )


def follow_ups(context: Context, say: Speech, key: int, shown: Collection[int], question: str) -> tuple[str, ...]:
    """Questions about other sections than those `shown`, none of which has been asked already."""
    asked = (question, *(exchange.question for exchange in context.state.exchanges))
    covered = {term for one in asked for term in content_terms(one)}
    chosen: dict[int, str] = {}
    for suggestion, section, is_fact in _suggestions(context, key, say, max(shown, default=-1)):
        repeats = section in shown or section in chosen or covered.issuperset(content_terms(suggestion))
        if not repeats and not (is_fact and len(chosen) >= _FROM_FACTS):
            chosen[section] = suggestion
            covered.update(content_terms(suggestion))
        if len(chosen) == _FOLLOW_UPS:
            break
    return tuple(chosen.values())


def _suggestions(context: Context, key: int, say: Speech, shown: int) -> Iterator[_Suggestion]:
    """Facts with a value first, then other facts, then the headings that follow the section shown."""
    document = context.corpus.document(key)
    if schema := context.corpus.schemas.get(document.schema or ""):
        stated = {fact.relation: fact.section for fact in reversed(document.facts) if not fact.in_heading}
        for relation in sorted(schema.relations, key=lambda relation: relation.type not in _VALUES):
            question = next((way for way in relation.asks if is_chinese(way) == say.chinese), "")
            if relation.name in stated and relation.type not in _DULL and content_terms(question):
                yield _Suggestion(question, stated[relation.name], is_fact=True)
    for section in (*document.sections[shown + 1 :], *document.sections[: max(shown, 0)]):
        topic = title_of(section.heading)
        if section.text and len(topic.encode()) <= _LONGEST_TOPIC and content_terms(topic) and not heard("dull", topic):
            topic = topic.lower() if topic.isupper() else topic
            yield _Suggestion(topic if topic[-1] in "?？" else say("ask", topic=topic), section.index, is_fact=False)
