"""Where an answer comes from, and what is left of it without the documents that may no longer be seen."""

from collections.abc import Collection, Iterable

from doc2dial.core.answer import Answer, Citation, Status
from doc2dial.core.document import Listing
from doc2dial.core.text import is_chinese
from doc2dial.store import conversations
from doc2dial.store.database import Connection

_TITLE_CHARACTERS = 30  # a reply may shorten a long title
_WITHHELD = {
    False: "This answer came from a document that is no longer available.",
    True: "这条回答所依据的文档已无法查看。",
}


def place_of(citation: Citation) -> str:
    return f"{' › '.join((citation.document, *citation.path))}, p. {citation.page}"


def keys_of(answer: Answer, listings: Iterable[Listing]) -> frozenset[int]:
    """The documents that it cites, and those that it only names, as a list of titles or a suggestion does."""
    words = "\n".join([answer.reply, *answer.choices, *answer.suggestions])
    cited = {part for each in answer.results for part in (each.title[:_TITLE_CHARACTERS], each.document)}
    marks = ((each.key, part) for each in listings for part in (each.title[:_TITLE_CHARACTERS], each.name))
    named = {key for key, part in marks if part in words and part not in cited}
    return frozenset(
        named | {citation.key for citation in answer.results} | ({answer.focus} if answer.focus else set())
    )


def limited_to(answer: Answer, used: Collection[int], keys: Collection[int], question: str) -> Answer:
    """If it `used` any but these documents, only what is verbatim from these is left: the reply may quote others."""
    if all(key in keys for key in used):
        return answer
    results = tuple(citation for citation in answer.results if citation.key in keys)
    if answer.status is Status.ANSWERED and not answer.table and results[:1] == answer.results[:1] != ():
        first = results[0]
        words = first.highlight.of(first.text) if first.highlight else first.text
        return Answer(answer.status, f"{words}\n{place_of(first)}", results, focus=first.key)
    return Answer(answer.status, _WITHHELD[is_chinese(question)], results if answer.table else ())


def redact_stored(connection: Connection, keys: set[int]) -> None:
    """Take what stored answers quote of these documents out of them, for good."""
    for turn in conversations.citing(connection, keys):
        answer = limited_to(turn.answer, turn.keys, turn.keys - keys, turn.question)
        conversations.replace_answer(connection, turn.id, answer)
