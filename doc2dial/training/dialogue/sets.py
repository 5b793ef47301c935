"""Libraries with labelled turns, read from the layouts that such data comes in."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from doc2dial.core.answer import Message
from doc2dial.core.document import Document
from doc2dial.core.errors import InputError, UnreadableFileError
from doc2dial.evaluation.questions import Gold, read_questions
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.readers import SUFFIXES
from doc2dial.extraction.recipe import Recipe
from doc2dial.training.dialogue.anchors import Anchors

QUESTIONS = Path(__file__).with_name("questions")
_HELD_OUT_ONE_IN = 4
_NAME = re.compile(r"\{[^{}]*\}")


@dataclass(frozen=True, slots=True)
class LabelledTurn:
    """The last of `messages`, about the document whose source is `about`. `gold` is None where that does not say.

    A history of user messages alone is one in which the replies are to be our own. `bare` holds the user's messages
    without the words that name the document, where those are known.
    """

    messages: tuple[Message, ...]
    gold: Gold | None
    about: str
    bare: tuple[str, ...] = ()
    follows_up: bool = False

    @property
    def asked(self) -> tuple[str, ...]:
        """The user's messages, oldest first."""
        return tuple(message.content for message in self.messages if message.role == "user")

    @property
    def held_out(self) -> bool:
        return is_held_out(self.about)


@dataclass(frozen=True, slots=True)
class LabelledSet:
    """A set that `fine_tunes` the transformers gives the ranker only its held-out turns; any other gives it all."""

    name: str
    documents: Sequence[Document]
    turns: Sequence[LabelledTurn]
    fine_tunes: bool = True


def is_held_out(source: str) -> bool:
    """Whether a document is kept from the transformers, so that the ranker learns how they do on unseen ones."""
    return crc32(source.encode()) % _HELD_OUT_ONE_IN == 0


def read_set(folder: Path, fine_tunes: bool = False) -> LabelledSet:
    """The folder holds `documents/`, and files of questions beside it."""
    questions = [question for path in sorted(folder.glob("*.jsonl")) for question in read_questions(path)]
    if not questions:
        raise InputError(f"{folder} holds no .jsonl file of questions. docs/training-search.md shows the layout.")
    paths = sorted(path for path in (folder / "documents").rglob("*") if path.suffix.lower() in SUFFIXES)
    if not paths:
        raise InputError(f"{folder / 'documents'} holds no documents. docs/training-search.md shows the layout.")
    turns = [
        LabelledTurn(
            one.messages,
            one.gold,
            Path(one.gold.documents[0]).name if one.gold else one.messages[0].content,
            follows_up=len(one.messages) > 1,
        )
        for one in questions
    ]
    return LabelledSet(folder.resolve().name, [_extracted(path, path.name) for path in paths], turns, fine_tunes)


def read_conversations(data: Path) -> LabelledSet:
    """The conversations of `varied/train` in the data folder, and ours about documents anywhere in it."""
    documents: dict[Path, Document] = {}
    turns: list[LabelledTurn] = []
    for path in sorted((data / "varied" / "train").glob("*.json")):
        label = json.loads(path.read_bytes())
        taken = any(document.source == label["file"] for document in documents.values())
        name = f"{path.stem} {label['file']}" if taken else label["file"]
        documents[path.with_suffix(".pdf")] = _extracted(path.with_suffix(".pdf"), name)
        for talk in label["dialogues"]:
            rows = ((one["ask"], one["span"] and [one["span"], *one.get("also", [])], one["type"]) for one in talk)
            turns += _turns(name, ((ask, spans, kind == "followup") for ask, spans, kind in rows), braced=False)
    for file in sorted(QUESTIONS.glob("*.txt")):
        for relative, talks in _scripts(file):
            path = data / relative
            documents[path] = document = documents.get(path) or _extracted(path, path.name)
            anchors = Anchors(document)
            for lines in talks:
                rows_ = [line.split("|", 2) for line in lines]
                found = [
                    (
                        ask,
                        None if where == "-" else list(filter(None, map(anchors.find, where.split(",")))),
                        kind == "f",
                    )
                    for where, kind, ask in rows_
                ]
                turns += _turns(document.source, found, braced=True)
    return LabelledSet("conversations", list(documents.values()), turns)


def _scripts(file: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Each document's path, which follows "= ", with the lines of each conversation. A blank line ends one."""
    for part in re.split(r"^= ", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        path, _, body = part.partition("\n")
        yield path, [talk.split("\n") for talk in body.strip().split("\n\n")]


def _turns(source: str, rows: Iterable[tuple[str, Sequence[str] | None, bool]], braced: bool) -> Iterator[LabelledTurn]:
    """One conversation, given as (question, answers or None, whether it follows up). Lost answers give no turn."""
    messages: tuple[Message, ...] = ()
    bare: tuple[str, ...] = ()
    for ask, spans, follows_up in rows:
        messages += (Message("user", ask.replace("{", "").replace("}", "") if braced else ask),)
        bare += (" ".join(_NAME.sub(" ", ask).split()) or ask,) if braced else ()
        if spans is None or spans:
            gold = Gold((source,), tuple(spans), any=True) if spans else None
            yield LabelledTurn(messages, gold, source, bare, follows_up)


def _extracted(path: Path, name: str) -> Document:
    try:
        return extract(name, path.read_bytes(), Recipe())
    except (OSError, UnreadableFileError) as error:
        raise InputError(f"{path}: {error}") from error
