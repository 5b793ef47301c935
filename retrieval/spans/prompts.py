"""What the reader is shown: the question, the turns before it, and one window of a section."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doc2dial.core.answer import Message
from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned, sentences, trimmed
from doc2dial.retrieval.models.backbone import backbone
from doc2dial.retrieval.models.inputs import ReaderMark
from doc2dial.retrieval.terms import terms

QUESTION_TOKENS = 56
TURN_TOKENS = 18
HEADING_TOKENS = 20
WINDOW_TOKENS = 384
_TURNS_SHOWN = 2
_TURNS_REMEMBERED = 12
_ECHO = 3  # this many tokens in a row, if a reply has them too, count as said before
_SURROUNDING_CHARACTERS = 2000


class ReaderQuestion(NamedTuple):
    text: str
    history: Sequence[Message] = ()


@dataclass(frozen=True, slots=True)
class Prompt:
    """`tokens[first:-1]` are the window's, and `offsets` has the (start, end) of each in the window's text."""

    tokens: list[int]
    marks: NDArray[np.float32]
    first: int
    offsets: NDArray[np.intp]


def windows(text: str) -> list[Span]:
    """Parts of the text that the reader can take in at once, cut between sentences where those are short enough."""
    offsets = backbone().tokenise(text).offsets
    openings = np.searchsorted([end for _, end in offsets], [span.start for span in sentences(text)], "right")
    found, first = [], 0
    while first < len(offsets):
        last = min(first + WINDOW_TOKENS, len(offsets))
        if last < len(offsets):
            opening = int(openings[np.searchsorted(openings, last, "right") - 1])
            last = opening if opening > first + WINDOW_TOKENS // 2 else last
        found.append(trimmed(text, offsets[first][0], offsets[last - 1][1]))
        overlap = openings[slice(*np.searchsorted(openings, [last - WINDOW_TOKENS // 4, last]))]
        first = int(overlap[0]) if len(overlap) and last < len(offsets) else last
    return [span for span in found if span.end > span.start]


def prompt(question: ReaderQuestion, heading: str, text: str) -> Prompt:
    cut = backbone().tokenise
    asked, body = cut(question.text[-_SURROUNDING_CHARACTERS:]), cut(text)
    asked.truncate(QUESTION_TOKENS, direction="left")
    body.truncate(WINDOW_TOKENS)
    history = [
        (turn.role, cut(turn.content[:_SURROUNDING_CHARACTERS]).ids) for turn in question.history[-_TURNS_REMEMBERED:]
    ]
    before = [token for _, turn in reversed(history[-_TURNS_SHOWN:]) for token in turn[:TURN_TOKENS]]
    title = cut(heading[-_SURROUNDING_CHARACTERS:]).ids[-HEADING_TOKENS:]
    separator = backbone().separator
    tokens = [backbone().opening, *asked.ids, *before, separator, separator, *title, *body.ids, separator]
    first = len(tokens) - len(body) - 1
    in_question, in_body = slice(1, 1 + len(asked)), slice(first, -1)

    marks = np.zeros((len(tokens), len(ReaderMark)), np.float32)
    marks[in_question, ReaderMark.QUESTION] = 1
    marks[in_question.stop : in_question.stop + len(before), ReaderMark.HISTORY] = 1
    marks[first - len(title) : first, ReaderMark.HEADING] = 1
    offsets = np.array([trimmed(text, *span) for span in body.offsets], np.intp).reshape(-1, 2)
    shown = question.text[-_SURROUNDING_CHARACTERS:]
    marks[in_question, ReaderMark.MATCHES] = _matches(shown, asked.offsets, f"{heading}\n{text}")
    marks[in_body, ReaderMark.MATCHES] = _matches(text, body.offsets, shown)
    if asked.ids and body.ids:
        cosines = _unit_vectors(asked.ids) @ _unit_vectors(body.ids).T
        marks[in_question, ReaderMark.RESEMBLES], marks[in_body, ReaderMark.RESEMBLES] = cosines.max(1), cosines.max(0)
    replies = [turn for role, turn in history if role == "assistant"]
    marks[in_body, ReaderMark.SAID_LAST] = _echoes(body.ids, replies[-1:])
    marks[in_body, ReaderMark.SAID_EARLIER] = _echoes(body.ids, replies[:-1])
    _mark_boundaries(marks[in_body], text, offsets)
    return Prompt(tokens, marks, first, offsets)


def _unit_vectors(tokens: Sequence[int]) -> NDArray[np.float32]:
    vectors = backbone().vectors(tokens)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return vectors


def _matches(text: str, offsets: Sequence[tuple[int, int]], other: str) -> list[float]:
    """For each token, the share of its terms that `other` has. A token of an English word counts as the word."""
    known, folded = set(terms(other)), fold_aligned(text)
    shares = []
    for start, end in offsets:
        while start > 0 and _is_latin(folded[start : start + 1]) and _is_latin(folded[start - 1]):
            start -= 1
        while _is_latin(folded[end - 1 : end]) and _is_latin(folded[end : end + 1]):
            end += 1
        own = terms(folded[start:end])
        shares.append(sum(term in known for term in own) / max(len(own), 1))
    return shares


def _is_latin(character: str) -> bool:
    return "a" <= character <= "z"


def _echoes(tokens: list[int], replies: Sequence[list[int]]) -> NDArray[np.float32]:
    said = {tuple(reply[at : at + _ECHO]) for reply in replies for at in range(len(reply) - _ECHO + 1)}
    echoes = np.zeros(len(tokens), np.float32)
    for at in range(len(tokens) if said else 0):
        if tuple(tokens[at : at + _ECHO]) in said:
            echoes[at : at + _ECHO] = 1
    return echoes


def _mark_boundaries(marks: NDArray[np.float32], text: str, offsets: NDArray[np.intp]) -> None:
    """The tokenizer reads a line break as a space."""
    for start, end in sentences(text):
        first, last = tokens_of(offsets, Span(start, end))
        if first <= last:
            marks[first, ReaderMark.OPENS_SENTENCE] = marks[last, ReaderMark.CLOSES_SENTENCE] = 1
            marks[first, ReaderMark.OPENS_LINE] = text[:start].rstrip(" \t")[-1:] in "\n"
            marks[last, ReaderMark.CLOSES_LINE] = text[end:].lstrip(" \t")[:1] in "\n"


def tokens_of(offsets: NDArray[np.intp], span: Span) -> tuple[int, int]:
    """The first and the last token inside the span; the first is the greater if there is none."""
    inside = np.flatnonzero((offsets[:, 1] > span.start) & (offsets[:, 0] < span.end))
    return (int(inside[0]), int(inside[-1])) if len(inside) else (1, 0)
