"""A language model's reply, read and checked. Nothing of it is shown before it has passed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
from pydantic_core import from_json

from doc2dial.core.answer import Excerpt, Quotation, Stance
from doc2dial.core.text import encodable, letters, sentences
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.history import REFUSALS
from doc2dial.dialogue.language import heard, said
from doc2dial.dialogue.llm.endpoint import UnusableError
from doc2dial.dialogue.llm.grounding import Source, quotes_on
from doc2dial.dialogue.llm.verbatim import locate, widened
from doc2dial.dialogue.reply import one_line
from doc2dial.retrieval.search import Match

_MOST_QUOTATIONS = 6
_ANSWER_CHARACTERS = 800
_NOT_STATED = ("notstated", "未写明")
_OPENING = re.compile(r"\s*(?:```(?:json)?\s*)?(?=\{)")
_STANCES = {stance.value: stance for stance in Stance}


def _object(**properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


SCHEMA = _object(
    quotations={
        "type": "array",
        "items": _object(section={"type": "integer"}, text={"type": "string"}),
        "maxItems": _MOST_QUOTATIONS,
    },
    stance={"type": "string", "enum": [*_STANCES, "none"]},
    answer={"type": "string"},
)


class _Quoted(msgspec.Struct):
    text: str
    section: int = 0


class _Reply(msgspec.Struct):
    quotations: list[_Quoted]
    answer: str
    stance: str | None = None


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """`marks` are the words that the model quoted, best first, and `excerpts` the sentences to show around them.

    A choice with no marks means that the answer is not stated.
    """

    marks: tuple[Excerpt, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    answer: str = ""
    stance: Stance | None = None


def choices(
    context: Context, texts: Iterator[str], candidates: Sequence[Quotation], matches: Sequence[Match]
) -> Iterator[ModelChoice]:
    """Parse the reply as it streams. Yield a draft whenever its answer gains a sentence, and then the final choice.

    Raises `UnusableError` as soon as any part fails its check.
    """
    text = shown = ""
    for text in texts:
        if reply := _unfinished(text):
            reply.answer = reply.answer[: max((end for _, end in sentences(reply.answer)[:-1]), default=0)]
            if reply.quotations and len(reply.answer) > len(shown) and not quotes_on(reply.answer):
                shown = reply.answer
                yield _checked(context, reply, candidates, matches)
    yield _checked(context, _finished(text), candidates, matches)


def _without_thoughts(text: str) -> str:
    """Some servers leave out a reasoning model's opening `<think>`, so only the closing tag is looked for."""
    return text.rpartition("</think>")[2].partition("<think>")[0]


def _unfinished(text: str) -> _Reply | None:
    """Parse an unfinished reply whose answer has begun. It must open with its JSON, as reasoning may hold a draft."""
    text = _without_thoughts(text)
    if not (opening := _OPENING.match(text)):
        return None
    try:
        reply = from_json(text[opening.end() :], allow_partial="trailing-strings")
        # An answer that comes before its quotations cannot be checked until they are whole.
        return msgspec.convert(reply, _Reply, strict=False) if list(reply)[-1:] == ["answer"] else None
    except ValueError:
        return None


def _finished(text: str) -> _Reply:
    text = _without_thoughts(text)
    if letters(text) in _NOT_STATED:
        return _Reply([], text)
    try:
        return msgspec.json.decode(encodable(text[text.find("{") : text.rfind("}") + 1]), type=_Reply, strict=False)
    except ValueError:
        raise UnusableError("the reply is not the JSON that was asked for") from None


def _checked(context: Context, reply: _Reply, candidates: Sequence[Quotation], matches: Sequence[Match]) -> ModelChoice:
    answer = one_line("".join(filter(str.isprintable, one_line(reply.answer))))
    not_stated = letters(answer) in _NOT_STATED
    if not reply.quotations and (not_stated or heard("refusal", answer)):
        return ModelChoice()
    if not_stated:
        raise UnusableError("the reply has quotations, but says that the answer is not stated")
    if not 0 < len(reply.quotations) <= _MOST_QUOTATIONS:
        raise UnusableError("the reply has no quotation, or too many")
    located = [locate(context, one.text, one.section, candidates, matches) for one in reply.quotations]
    if not all(located):
        raise UnusableError("a quotation is not in the sections that were sent")
    marks = tuple(mark for parts in located for mark in parts)
    excerpts = tuple(dict.fromkeys(excerpt for mark in marks for excerpt in widened(context, mark)))
    # A line in our own wording would be mistaken for ours when the history is read back.
    if len(answer) > _ANSWER_CHARACTERS or any(said(one, answer) is not None for one in ("source", *REFUSALS)):
        raise UnusableError("the reply has no short answer")
    if not _source(context, excerpts).supports(answer):
        raise UnusableError("a quotation, number or address of the short answer is not in the quoted clauses")
    return ModelChoice(marks, excerpts, answer, _STANCES.get((reply.stance or "").lower()))


def _source(context: Context, excerpts: Sequence[Excerpt]) -> Source:
    """What the reader will see: the excerpts, their headings and their documents' titles."""
    shown = (
        (context.title(one.key), *context.section(one.key, one.section).path, context.text(one)) for one in excerpts
    )
    return Source("\n".join(text for texts in shown for text in texts))
