"""Commands that ask."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.common import JsonOption, LibraryOption, complain, print_json
from doc2dial.cli.filters import with_filter
from doc2dial.cli.progress import say
from doc2dial.core.errors import Doc2DialError, InputError, LimitError, NotFoundError
from doc2dial.core.terminal import printable
from doc2dial.core.text import encodable

if TYPE_CHECKING:
    from doc2dial.core.answer import Answer
    from doc2dial.library import Conversation, Filter, Library

app = typer.Typer()

DocumentsOption = Annotated[
    list[str] | None, typer.Option("--document", "-d", help="Only this document, by name or key. May be repeated.")
]

_LONGEST_MARK = 300
_CHAT_HELP = "A number picks a choice. /more: the whole section. /pin NAME: keep to a document. /new. /quit."


@app.command()
@with_filter
def ask(
    question: Annotated[str | None, typer.Argument(show_default=False)] = None,
    library: LibraryOption = None,
    batch: Annotated[Path | None, typer.Option(help="A JSON Lines file of conversations, or - for stdin.")] = None,
    documents: DocumentsOption = None,
    as_json: JsonOption = False,
    *,
    filter: "Filter",
) -> None:
    """Answer one question, or each conversation of a file."""
    from doc2dial.core.answer_json import answer_json
    from doc2dial.library import Library

    if (question is None) == (batch is None):
        raise typer.BadParameter("Give a question in quotes, or --batch FILE.")
    with Library(library, create=False) as opened:
        if batch:
            raise typer.Exit(_answer_batch(opened, batch, documents, filter))
        answer = opened.ask(question or "", opened.narrowed(documents, filter))
    if as_json:
        print_json({"id": None} | dict(answer_json(answer)))
    else:
        _show(answer, numbered=False)


@app.command()
@with_filter
def chat(
    library: LibraryOption = None,
    resume: Annotated[bool, typer.Option("--continue", "-c", help="Take up the latest conversation.")] = False,
    *,
    filter: "Filter",
) -> None:
    """Hold a conversation in the terminal."""
    from doc2dial.library import Library

    with suppress(ImportError):  # line editing for `input`, where Python has it
        import readline  # noqa: F401
    with Library(library, create=False) as opened:
        conversation = _conversation(
            opened, filter, next((each.id for each in opened.conversations(1) if resume), None)
        )
        complain(_CHAT_HELP)
        offered = _offer(opened.starters(conversation.within), numbered=True)
        while (line := _next_line()) not in ("/quit", "/exit"):
            line = offered.get(line, line)
            try:
                if line == "/new":
                    conversation, offered = _conversation(opened, filter), {}
                elif line.startswith("/"):
                    _obey(opened, conversation, line)
                elif line:
                    offered = _show(conversation.ask(line), numbered=True)
            except Doc2DialError as error:
                complain(str(error))


def _conversation(library: "Library", filter: "Filter", resumed: str | None = None) -> "Conversation":
    conversation = library.converse(resumed)
    if filter.narrows and filter != conversation.filter:
        conversation.narrow(filter)
    return conversation


def _next_line() -> str:
    try:
        return input("\n> ").strip()
    except (EOFError, KeyboardInterrupt):
        say()
        return "/quit"


def _obey(library: "Library", conversation: "Conversation", line: str) -> None:
    command, _, name = line.partition(" ")
    if command == "/pin":
        edition = library.find(name.strip()) if name else None
        conversation.pin(edition.key if edition else None)
        say(f"Answering from {edition.name} alone. /pin by itself lets go." if edition else "Answering from all.")
    elif command == "/more" and (turns := conversation.turns()) and turns[-1].answer.results:
        say(turns[-1].answer.results[0].text)
    else:
        complain(_CHAT_HELP)


def _show(answer: "Answer", numbered: bool) -> dict[str, str]:
    """Print the reply, with the words that answer underlined. Returns what each number stands for."""
    reply = encodable(printable(answer.reply))
    first = answer.results[0] if answer.status == "answered" and answer.quotations else None
    words = printable(first.highlight.of(first.text)) if first and first.highlight else ""
    start = reply.find(words, reply.find("“")) if words and len(words) < _LONGEST_MARK else -1
    if start >= 0:
        reply = f"{reply[:start]}{typer.style(words, bold=True, underline=True)}{reply[start + len(words) :]}"
    typer.echo(reply)
    choices = dict(enumerate(answer.choices, 1))  # the reply has listed them already
    return {str(number): choice for number, choice in choices.items()} | _offer(
        answer.suggestions, numbered, len(choices)
    )


def _offer(turns: Sequence[str], numbered: bool, after: int = 0) -> dict[str, str]:
    offered = {str(number): turn for number, turn in enumerate(turns, after + 1)} if numbered else {}
    if offered:
        say("\n" + "\n".join(f"  {number}. {turn}" for number, turn in offered.items()))
    return offered


def _answer_batch(library: "Library", path: Path, within: list[str] | None, filter: "Filter") -> bool:
    """Answer each line of the file, and return whether any failed. A bad line is reported and skipped."""
    from doc2dial.cli.batch import request_of
    from doc2dial.core.answer_json import answer_json

    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        lines = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read: {error}. Give a JSON Lines file in UTF-8.") from error
    failed = False
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                name, messages, documents = request_of(line)
                answer = library.ask(messages, library.narrowed(documents or within, filter))
                print_json({"id": name} | dict(answer_json(answer)))
            except (InputError, LimitError, NotFoundError) as error:
                complain(f"{path}, line {number}: {error}")
                failed = True
    return failed
