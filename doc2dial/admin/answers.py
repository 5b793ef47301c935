"""Where an answer comes from, and what is left of it without the documents that may no longer be seen."""

from collections.abc import Collection

from doc2dial.core.answer import Answer, Citation, Status
from doc2dial.core.text import is_chinese

_WITHHELD = {
    False: "This answer came from a document that is no longer available.",
    True: "这条回答所依据的文档已无法查看。",
}


def place_of(citation: Citation) -> str:
    return f"{' › '.join((citation.document, *citation.path))}, p. {citation.page}"


def keys_of(answer: Answer) -> set[int]:
    return {citation.key for citation in answer.results} | ({answer.focus} if answer.focus else set())


def limited_to(answer: Answer, keys: Collection[int], question: str) -> Answer:
    """If it draws on any other document, only what is verbatim from these is left, since the reply may quote that."""
    if keys_of(answer) <= set(keys):
        return answer
    results = tuple(citation for citation in answer.results if citation.key in keys)
    if answer.status is Status.ANSWERED and not answer.table and results[:1] == answer.results[:1] != ():
        first = results[0]
        words = first.highlight.of(first.text) if first.highlight else first.text
        return Answer(answer.status, f"{words}\n{place_of(first)}", results, focus=first.key)
    return Answer(answer.status, _WITHHELD[is_chinese(question)], results if answer.table else ())
