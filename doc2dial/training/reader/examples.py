"""Training examples from labelled passages: cropped to save time, with negatives and borrowed histories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from doc2dial.core.answer import Message
from doc2dial.core.document import Span
from doc2dial.core.text import is_chinese, sentences
from doc2dial.retrieval.spans.prompts import WINDOW_TOKENS, ReaderQuestion
from doc2dial.retrieval.terms import terms
from doc2dial.training.reader.labels import Asked, Labelled

_CHARACTERS_PER_TOKEN = {False: 4.0, True: 1.4}  # by whether the text is Chinese
_CROPS = (50, 60, 70, 80, 100, 120, 160, 260)  # tokens
_LONGEST_CROP = 0.8 * WINDOW_TOKENS
_CROP_PER_ANSWER = 8  # a long answer needs as much more text around it
_NEGATIVE_SHARE = 0.2
_BORROWED_HISTORY_SHARE = 0.08
_TITLE_SHARE = 0.4
_RIVALS = 3


class Example(NamedTuple):
    """No answers: the text doesn't say."""

    question: ReaderQuestion
    heading: str
    text: str
    answers: tuple[Span, ...]


def examples(passages: Sequence[Labelled], share: float, random: Random) -> Iterator[Example]:
    """Each question is used `share` times on average, cropped differently each time."""
    documents = defaultdict(list)
    for passage in passages:
        documents[passage.title].append(passage)
    for passage in passages:
        for asked in passage.questions:
            for _ in range(int(share) + (random.random() < share % 1)):
                example = _example(passage, asked, documents[passage.title], random)
                made = [example]
                if example.answers and random.random() < _NEGATIVE_SHARE:
                    made += _negative(example, documents[passage.title], random)
                # Texts without an answer are cropped like those with one, or their length would give them away.
                answers = (answer for each in (asked, *passage.questions) for answer in each.answers)
                least = _CROP_PER_ANSWER * next((len(answer.text) for answer in answers), 0)
                yield from (_cropped(each, least, random) for each in made)


def _example(passage: Labelled, asked: Asked, document: Sequence[Labelled], random: Random) -> Example:
    history = asked.messages
    if not history and random.random() < _BORROWED_HISTORY_SHARE:
        earlier = random.choice(random.choice(document).questions or (asked,))
        if earlier.answers and earlier != asked:
            history = [Message("user", earlier.question), Message("assistant", earlier.answers[0].text)]
    heading = passage.title * (random.random() < _TITLE_SHARE) if passage.heading is None else passage.heading
    answers = tuple(Span(answer.start, answer.start + len(answer.text)) for answer in asked.answers)
    return Example(ReaderQuestion(asked.question, history), heading, passage.context, answers)


def _negative(example: Example, document: Sequence[Labelled], random: Random) -> Iterator[Example]:
    """A similar passage of the same document, or this one without the sentences that answer."""
    answer, asked = example.answers[0].of(example.text), set(terms(example.question.text))
    rivals = [rival for rival in random.choices(document, k=_RIVALS) if answer not in rival.context]
    if rivals and (example.question.history or random.random() < 0.5):
        rival = max(rivals, key=lambda rival: len(asked.intersection(terms(rival.context))))
        heading = example.heading if rival.heading is None else rival.heading
        yield Example(example.question, heading, rival.context, ())
    elif not example.question.history:
        parts = [part for part in _parts(example.text) if not _touches(part, example.answers)]
        text = "".join(part.of(example.text) for part in parts if answer not in part.of(example.text)).strip()
        if text:
            yield example._replace(text=text, answers=())


def _cropped(example: Example, least: int, random: Random) -> Example:
    """The sentences that answer, and as many as fit of those that are beside them or share words with the question."""
    text, answers = example.text, example.answers
    scale = _CHARACTERS_PER_TOKEN[is_chinese(text)]
    room = min(max(random.choice(_CROPS) * scale, least), _LONGEST_CROP * scale)
    parts, asked = _parts(text), set(terms(example.question.text))
    kept = [part for part in parts if _touches(part, answers[:1])]
    beside = [Span(part.start - 1, part.end + 1) for part in kept]

    def interest(part: Span) -> float:
        shared = len(asked.intersection(terms(part.of(text)))) / max(len(asked), 1)
        return shared + 0.25 * _touches(part, beside) + 0.2 * random.random()

    for part in sorted((part for part in parts if part not in kept), key=interest, reverse=True):
        if sum(end - start for start, end in kept) + (part.end - part.start) / 2 > room and kept:
            break
        kept.append(part)
    kept.sort()

    def moved(offset: int) -> int:
        return sum(min(end, offset) - start for start, end in kept if start < offset)

    whole = [span for span in answers if moved(span.end) - moved(span.start) == span.end - span.start]
    shown = "".join(part.of(text) for part in kept)
    return example._replace(text=shown, answers=tuple(Span(moved(start), moved(end)) for start, end in whole))


def _parts(text: str) -> list[Span]:
    """Sentences, each with the white space after it."""
    starts = [0, *(span.start for span in sentences(text)[1:])]
    return [Span(*pair) for pair in zip(starts, [*starts[1:], len(text)], strict=True)]


def _touches(part: Span, spans: Sequence[Span]) -> bool:
    return any(part.start < end and start < part.end for start, end in spans)
