"""What is left of a stored answer without the documents that may no longer be seen. Keys decide, never text."""

from collections.abc import Collection
from dataclasses import replace

from doc2dial.core.answer import Answer, Citation, Note
from doc2dial.core.text import is_chinese
from doc2dial.store import conversations
from doc2dial.store.database import Connection


def place_of(citation: Citation) -> str:
    return f"{' › '.join((citation.document, *citation.path))}, p. {citation.page}"


def limited_to(answer: Answer, keys: Collection[int], question: str) -> Answer:
    """If the answer shows any but these documents, only its quotations and rows from these are left.

    Everything in our own words goes, since it may name the others.
    """
    if all(key in keys for key in answer.keys):
        return answer
    from doc2dial.dialogue.language import Speech
    from doc2dial.dialogue.reply import rendered

    say = Speech(is_chinese(question))
    quotations = tuple(quotation for quotation in answer.quotations if quotation.key in keys)
    kept = [position for position, citation in enumerate(answer.results) if citation.key in keys]
    rows = tuple(
        replace(row, result=kept.index(row.result) if row.result in kept else None)
        for row in answer.rows
        if row.key in keys
    )
    whole = len(quotations) == len(answer.quotations) and len(rows) == len(answer.rows)
    redacted = Answer(
        answer.status,
        results=tuple(answer.results[position] for position in kept) if quotations or rows else (),
        focus=answer.focus if answer.focus in keys else None,
        message="" if quotations or rows else say("withheld"),
        lead=answer.lead if quotations and whole else "",
        quotations=quotations,
        rows=rows,
        notes=() if whole or not (quotations or rows) else (Note(say("partly_withheld")),),
        confidence=answer.confidence,
        checked=answer.checked and whole,
        keys=tuple(key for key in answer.keys if key in keys),
        state=answer.state,
    )
    if quotations and answer.status == "not_found":
        redacted = replace(redacted, message=say("unsure"))
    return rendered(redacted, say)


def redact_stored(connection: Connection, keys: set[int]) -> None:
    """Take what stored answers show of these documents out of them, for good."""
    for turn in conversations.citing(connection, keys):
        answer = limited_to(turn.answer, set(turn.answer.keys) - keys, turn.question)
        conversations.replace_answer(connection, turn.id, answer)
