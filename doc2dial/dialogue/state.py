"""What a conversation is about, read from its messages alone, whoever wrote the assistant's turns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from doc2dial.core.answer import Message
from doc2dial.core.text import is_chinese
from doc2dial.dialogue.language import Speech, heard, ordinal_in, said
from doc2dial.dialogue.naming import Naming, meant, namings, unnamed
from doc2dial.dialogue.relations import relations_asked
from doc2dial.dialogue.shelf import Shelf, keys_of
from doc2dial.retrieval.hits import Hit
from doc2dial.retrieval.probe import Query
from doc2dial.retrieval.wording import content_terms

_MESSAGES_READ, _CHARACTERS_READ = 40, 4000
_TURNS_TRACED, _DOCUMENTS_TRACED = 3, 3
_QUOTATION, _LONG_QUOTATION = 12, 36  # bytes: a short reply may stand in any document by chance
_NO_QUESTIONS = ("greeting", "thanks", "help", "catalogue", "list", "more", "next", "previous", "wrong")
_OPENINGS_READ = 6
_FADING, _NEARLY = 0.9, 0.7


@dataclass(frozen=True, slots=True)
class Turn:
    """The user's last turn in its context. `pool` holds the documents whose opening may be searched for names.

    `source` is the line by which our last reply cited its section.
    """

    shelf: Shelf
    query: Query
    say: Speech
    history: tuple[Message, ...]
    pool: tuple[int, ...]
    named: frozenset[int]
    earlier_focus: frozenset[int]
    source: str

    @property
    def only(self) -> int | None:
        """The one document under discussion, if there is just one."""
        return next(iter(self.query.focus)) if len(self.query.focus) == 1 else None


@dataclass(slots=True)
class _Tracker:
    shelf: Shelf
    pool: tuple[int, ...] = ()
    focus: frozenset[int] = frozenset()
    named: frozenset[int] = frozenset()
    earlier_focus: frozenset[int] = frozenset()
    scores: dict[int, float] = field(default_factory=dict)
    earlier_scores: dict[int, float] = field(default_factory=dict)
    turn: str = ""
    asked: str = ""
    source: str = ""
    questions: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    answered: bool = True

    def hear(self, text: str, traced: bool) -> None:
        before, self.earlier_focus = self.earlier_scores, self.focus
        self.earlier_scores = {k: max(_FADING * before.get(k, 0), self.scores.get(k, 0)) for k in before | self.scores}
        if chosen := self._chosen(text):
            self.focus = self.named = chosen
            self.scores = dict.fromkeys(chosen, 1.0)
            return
        self.pool = tuple(keys_of(self.shelf.search_text(text))[:_OPENINGS_READ]) if traced else ()
        found = namings(self.shelf, text, self.pool)
        firm = self._firm(found, text)
        self.scores, self.named = {one.key: one.score for one in found}, frozenset(one.key for one in firm)
        self._narrow(self.named)
        bare = unnamed(text, firm[0]) if firm else text
        if firm and not content_terms(bare) and self._repeatable and not heard("summary", text):
            self.turn = f"{text} {self.asked}"  # "and in the other policy?" asks the same again
            return
        if self._repeatable and self.answered:
            self.questions.append(self.asked)
        apart = firm and (firm[0].apart or self.shelf.catalogue.listings[firm[0].key].schema)
        self.turn, self.asked, self.answered, self.choices = text, bare if apart else text, True, []

    def recall(self, text: str, traced: bool) -> None:
        lines = text.splitlines()
        asks_back = any(said(string, line) is not None for line in lines for string in ("clarify", "elsewhere"))
        self.choices = [
            row["title"] for line in lines if asks_back and line[:1].isdigit() and (row := said("choice", line))
        ]
        if asks_back or _declines(text):
            self.answered = False
        elif source := _source(lines):
            self.focus, self.source = self._cited(lines[source]) or self.focus, lines[source]
            self.replies.append(" ".join(line.strip("“”…") for line in lines[:source] if line.startswith("“")))
        else:
            self.replies.append(text)
            if traced:
                self._narrow(self._quoting(text))

    @property
    def _repeatable(self) -> bool:
        """Whether the last turn was a question about what one document says."""
        return bool(self.asked) and not any(heard(kind, self.turn.strip()) for kind in _NO_QUESTIONS)

    def _narrow(self, keys: frozenset[int]) -> None:
        self.focus = (self.focus & keys) or keys or self.focus

    def _firm(self, found: list[Naming], text: str) -> list[Naming]:
        """Words that the document under discussion uses itself do not name another."""
        rivals = meant([one for one in found if any(_overlap(one, other) for other in found if other.firm)])
        if rivals and self.focus and not any(one.key in self.focus for one in rivals):
            words = rivals[0].span.of(text)
            if any(self._quotes(key, words) for key in sorted(self.focus)[:_DOCUMENTS_TRACED]):
                return []
        return rivals

    def _chosen(self, text: str) -> frozenset[int]:
        """The document that this turn picks from the choices just offered."""
        position = 0 if len(self.choices) == 1 and heard("agreement", text) else ordinal_in(text)
        if position is not None:
            titles = self.choices[position : position + 1]
        elif text.strip() in self.choices:
            titles = [text.strip()]
        else:
            words = set(content_terms(text))
            titles = [title for title in self.choices if words and words.issubset(content_terms(title))]
        return self.shelf.keys.intersection(
            self.shelf.catalogue.by_title.get(titles[0], ()) if len(titles) == 1 else ()
        )

    def _cited(self, line: str) -> frozenset[int]:
        """By the file's name, so that a new edition takes the place of the one cited."""
        names = (line[start + 2 : -1] for start in range(len(line)) if line.startswith(" [", start))
        keys = self.shelf.keys.intersection(k for name in names for k in self.shelf.catalogue.by_name.get(name, ()))
        return (self.focus & keys) or keys

    def _quoting(self, text: str) -> frozenset[int]:
        if (size := len(text.encode(errors="replace"))) < _QUOTATION:
            return frozenset()
        hits = self.shelf.search_text(text)
        # A reply that is nearly in the document under discussion does not move the talk to one that has it exactly.
        near = any(hit.key in self.focus and hit.score >= _NEARLY * hits[0].score for hit in hits)
        others = keys_of(hits)[:_DOCUMENTS_TRACED] if size >= _LONG_QUOTATION and not near else ()
        keys = {*sorted(self.focus or self.pool)[: 2 * _DOCUMENTS_TRACED], *others}
        return frozenset(key for key in keys if self._quotes(key, text, hits))

    def _quotes(self, key: int, text: str, hits: Sequence[Hit] = ()) -> bool:
        return any(part.quoting(text).any() for part in self.shelf.profiles(key, hits, closely=key in self.focus))


def read_turn(shelf: Shelf, messages: Sequence[Message]) -> Turn:
    recent = [Message(one.role, one.content[:_CHARACTERS_READ]) for one in messages[-_MESSAGES_READ:]]
    spoken = [message.content for message in recent if message.role == "user"]
    tracker = _Tracker(shelf)
    replies = [at for at, one in enumerate(recent) if one.role == "assistant" and not _declines(one.content)]
    for position, message in enumerate(recent):
        if message.role == "user":
            tracker.hear(message.content, traced=message.content in (spoken[0], *spoken[-_TURNS_TRACED:]))
        else:
            tracker.recall(message.content, traced=position in replies[-_TURNS_TRACED:])
    query = Query(
        tracker.turn,
        tracker.asked,
        tuple(reversed(tracker.questions)),
        tuple(reversed(tracker.replies)),
        tracker.scores,
        tracker.earlier_scores,
        shelf.keys if len(shelf.keys) == 1 else tracker.focus,
        relations_asked(shelf, tracker.asked),
    )
    say = Speech(is_chinese(next((t for t in (tracker.asked, *spoken[::-1]) if any(map(str.isalpha, t))), "")))
    return Turn(
        shelf, query, say, tuple(recent[:-1]), tracker.pool, tracker.named, tracker.earlier_focus, tracker.source
    )


def _source(lines: list[str]) -> int:
    """Which line of a reply of ours gives the source; 0 for somebody else's reply."""
    return next((at for at in reversed(range(len(lines))) if said("source", lines[at])), 0)


def _declines(reply: str) -> bool:
    first = reply.partition("\n")[0]
    ours = said("not_found", first) is not None or said("not_found_in", first) is not None
    return ours or (not _source(reply.splitlines()) and heard("refusal", reply) is not None)


def _overlap(one: Naming, other: Naming) -> bool:
    return one.span.start < other.span.end and other.span.start < one.span.end
