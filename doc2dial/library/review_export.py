"""Exporting checked answers and votes as labelled questions, with their documents, to train the ranker on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from doc2dial.core.answer import Status
from doc2dial.core.errors import InputError
from doc2dial.core.records import Edition
from doc2dial.core.terminal import json_text
from doc2dial.library import documents
from doc2dial.library.access import Access
from doc2dial.library.checked import checked_answers
from doc2dial.store import conversations, review
from doc2dial.store.conversations import StoredTurn
from doc2dial.store.originals import write_whole

_NAME_CHARACTERS = 60


def export_questions(access: Access, folder: Path) -> int:
    """Write documents/ and questions.jsonl, and return the number of questions.

    A vote down does not say what is right, so those turns go to voted-down.json for a person to label.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Give a new one.")
    cited: dict[int, Edition] = {}

    def gold(key: int, path: Sequence[str], words: str) -> dict[str, Any]:
        cited[key] = edition = access.edition(key)
        return {"documents": [_file_name(edition)], "spans": [words]} | ({"headings": [path[-1]]} if path else {})

    questions: list[dict[str, Any]] = [
        {"messages": [_said("user", each.question)], "gold": gold(each.edition.key, each.section.path, each.words)}
        for each in checked_answers(access)
        if each.current
    ]
    voted_down = []
    for messages, turn in _voted(access):
        answer = turn.answer
        if turn.vote < 0:
            voted_down.append({"messages": messages, "reply": answer.reply})
        elif answer.status is Status.NOT_FOUND and not answer.quotations:
            questions.append({"messages": messages, "gold": None})
        elif answer.status is Status.ANSWERED and answer.results and not answer.rows:
            first = answer.results[0]
            words = first.highlight.of(first.text) if first.highlight else first.text
            questions.append({"messages": messages, "gold": gold(first.key, first.path, words)})
    for key, edition in cited.items():
        write_whole(folder / "documents" / _file_name(edition), documents.original(access, key).read_bytes())
    lines = "".join(f"{json_text(each)}\n" for each in questions)
    write_whole(folder / "questions.jsonl", lines.encode())
    write_whole(folder / "voted-down.json", json_text(voted_down, indent=1).encode())
    return len(questions)


def _voted(access: Access) -> Iterator[tuple[list[dict[str, str]], StoredTurn]]:
    """Each turn that has a vote, with the conversation up to its question."""
    with access.as_admin().database.read() as connection:
        voted = [conversations.turns_of(connection, each) for each in review.voted_conversations(connection)]
    for turns in voted:
        messages = []
        for turn in turns:
            messages.append(_said("user", turn.question))
            if turn.vote:
                yield list(messages), turn
            messages.append(_said("assistant", turn.answer.reply))


def _said(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


def _file_name(edition: Edition) -> str:
    return f"{edition.document}-v{edition.version}-{edition.name[-_NAME_CHARACTERS:]}"
