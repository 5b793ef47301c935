"""An answer as plain text. This is the only place where a reply is put together."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from doc2dial.core.answer import Answer, Entry, Finding, Note, Quotation, Row, Status
from doc2dial.core.text import is_chinese, letters
from doc2dial.dialogue.language import Speech

GAP = "…"
PATH_SEPARATOR = " › "
# A reply is meant to be read at a glance. These are its letters and digits, of which a comparison has half a document.
_ENGLISH_LETTERS = 900
_CHINESE_LETTERS = 400
_ROOM_WHEN_UNSURE = 1.5
_TOPICS_QUOTED = 2  # with more, the rows give their values alone
_FULL_NAME = 120
_SHORTER_NAMES = (60, 40, 30, 24, 20, 16, 13, 10, 8, 6)


@dataclass(frozen=True, slots=True)
class _Style:
    """`longest` is the most characters of a title or heading.

    Below `_FULL_NAME`, a source gives only its last heading, and no file name.
    """

    say: Speech
    longest: int = _FULL_NAME

    def title(self, title: str) -> str:
        """Shortened in the middle, since titles often differ only at their ends."""
        tail = self.longest // 3
        return title if len(title) <= self.longest + 1 else f"{title[: self.longest - tail]}{GAP}{title[-tail:]}"

    def titles(self, titles: Collection[str]) -> dict[str, str]:
        """Each title, shortened no further than keeps it apart from the others."""
        shown = {title: title for title in titles}
        for longest in (one for one in (_FULL_NAME, *_SHORTER_NAMES) if one >= self.longest):
            shorter = {title: replace(self, longest=longest).title(title) for title in titles}
            counts = Counter(shorter.values())
            shown |= {title: short for title, short in shorter.items() if counts[short] == 1}
        return shown

    def place(self, quotation: Quotation, titled: bool) -> str:
        path = quotation.path if self.longest == _FULL_NAME else quotation.path[-1:]
        parts = [self.title(quotation.title)] * (titled or not path) + [one_line(one, self.longest) for one in path]
        return self.say("place", path=PATH_SEPARATOR.join(parts), page=quotation.page)


def rendered(answer: Answer, say: Speech) -> Answer:
    """The answer with its `reply` and `table`. Where the reply is long, names are shortened and notes left out."""
    table = _table(answer.rows, _Style(say))
    plain = replace(answer, notes=tuple(note for note in answer.notes if not note.quotation))
    versions = [(answer, _FULL_NAME), *((plain, longest) for longest in (_FULL_NAME, *_SHORTER_NAMES))]
    replies = ("\n".join(_lines(version, _Style(say, longest))) for version, longest in versions)
    full, room = next(replies), room_for(answer)
    reply = full if len(letters(full)) <= room else next((one for one in replies if len(letters(one)) <= room), full)
    return replace(answer, reply=reply, table=table)


def room_for(answer: Answer) -> float:
    """The letters and digits that the reply should keep within."""
    quotations = [*answer.quotations, *(one for row in answer.rows for one in row.quotations)]
    room = usual_room(" ".join(line.text for quotation in quotations for line in quotation.lines))
    if answer.rows:
        left_out = sum(len(letters(note.text)) for note in answer.notes)  # a list's documents that have no row
        return room * shares_of([(row.key, row.topic) for row in answer.rows]) / 2 + left_out
    return room * (_ROOM_WHEN_UNSURE if answer.status is Status.NOT_FOUND else 1)


def shares_of(rows: Sequence[tuple[int | None, str]]) -> int:
    """How many shares of room a table has, given each row's key and topic.

    A document has one share, which its topics divide. In a summary, or a table of many topics, each row has one.
    """
    keys, topics = ({row[part] for row in rows} for part in (0, 1))
    return len(keys) if len(keys) > 1 and len(topics) <= _TOPICS_QUOTED else len(rows)


def usual_room(text: str) -> int:
    """The most letters and digits that a reply should have, if it quotes text in this language."""
    return _CHINESE_LETTERS if is_chinese(text) else _ENGLISH_LETTERS


def one_line(text: str, size: int | None = None) -> str:
    line = " ".join(text.split())
    return line if size is None or len(line) <= size + 1 else f"{line[:size]}{GAP}"


def _lines(answer: Answer, style: _Style) -> Iterator[str]:
    say = style.say
    yield from filter(None, (answer.message, answer.lead))
    files = {citation.key: citation.document for citation in answer.results}
    previous = None
    for quotation in answer.quotations:
        yield say("quotation", text="\n".join(_quoted_lines(quotation)))
        place = style.place(quotation, titled=quotation.key != previous)
        if style.longest == _FULL_NAME and quotation.key != previous and quotation.key in files:
            place = say("in_file", place=place, name=one_line(files[quotation.key]))
        yield say("source", place=place)
        previous = quotation.key
    yield from _rows(answer.rows, style)
    # The question that offers choices is the message of a `clarify`, and otherwise the last note.
    choices = [say("choice", number=number, title=title) for number, title in enumerate(answer.choices, 1)]
    notes = [_note(note, style) for note in answer.notes]
    yield from [*choices, *notes] if answer.status is Status.CLARIFY else [*notes, *choices]


def _quoted_lines(quotation: Quotation) -> Iterator[str]:
    for line in quotation.lines:
        if line.after_gap:
            yield GAP
        yield line.text


def _inline(quotation: Quotation) -> str:
    return " ".join(_quoted_lines(quotation))


def _note(note: Note, style: _Style) -> str:
    if note.quotation is None:
        return note.text
    place = style.place(note.quotation, titled=False)
    return style.say("noted", text=note.text, place=place, quotation=_inline(note.quotation))


def _rows(rows: Sequence[Row], style: _Style) -> Iterator[str]:
    """One line for each row, under its topic. The rows of a single document are labelled by their topics instead."""
    say = style.say
    by_topic = len({row.key for row in rows}) == 1 and all(row.topic for row in rows)
    in_full = len({row.topic for row in rows}) <= _TOPICS_QUOTED
    titles = style.titles({row.title for row in rows})
    for topic, group in groupby(rows, key=lambda row: "" if by_topic else row.topic):
        yield from filter(None, [topic])
        for row in group:
            label = row.topic if by_topic else titles[row.title]
            place = _where(row, style)
            yield "- " + say("row" if place else "bare_row", title=label, value=_words(row, say, in_full), place=place)


def _words(row: Row, say: Speech, in_full: bool) -> str:
    """What a row says: its stance and value, and its quotations if there is no value or they are wanted `in_full`."""
    if row.finding is Finding.NOT_STATED:
        return say("not_stated")
    quoted = [say("quotation", text=_inline(one)) for one in row.quotations if in_full or not row.value]
    verdict = say("closest") if row.finding is Finding.UNSURE else say(row.verdict) if row.verdict else ""
    return " ".join(filter(None, [say("separator").join(filter(None, [verdict, row.value])), *quoted]))


def _where(row: Row, style: _Style) -> str:
    return style.say("separator").join(style.place(quotation, titled=False) for quotation in row.quotations)


def _table(rows: Sequence[Row], style: _Style) -> tuple[tuple[Entry, ...], ...]:
    if not rows:
        return ()
    topics = any(row.topic for row in rows)
    header = tuple(Entry(style.say(column)) for column in ["topic"] * topics + ["document", "answer", "where"])
    body = (
        (
            *[Entry(row.topic)] * topics,
            *(Entry(text, row.result) for text in (row.title, _words(row, style.say, False), _where(row, style))),
        )
        for row in rows
    )
    return (header, *body)
