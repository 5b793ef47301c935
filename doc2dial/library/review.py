"""An admin's review of the questions that were not answered well."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path

from doc2dial.core.answer import Status
from doc2dial.core.document import Span, section_at
from doc2dial.core.errors import InputError, NotFoundError
from doc2dial.core.text import letters, trimmed
from doc2dial.library.access import Access
from doc2dial.library.checked import CheckedAnswer, checked_answers
from doc2dial.library.review_export import export_questions
from doc2dial.store import activity, conversations, review, state
from doc2dial.store.activity import Action, Activity
from doc2dial.store.conversations import StoredTurn
from doc2dial.store.database import Connection
from doc2dial.store.review import StoredCheck, TurnSummary

_CONTEXT_TURNS = 2


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """A question that waits for an admin.

    `repeats` are all the times that it was asked about the same documents, latest first. `turn` is the latest in full,
    and `earlier` are the turns just before that one in its conversation.
    """

    repeats: list[TurnSummary]
    turn: StoredTurn
    earlier: list[StoredTurn]


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    questions: int
    refusals: int
    votes_up: int
    votes_down: int


class Review:
    """The queue of unanswered and voted-down questions, and the answers that admins give to them."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._database = access.as_admin().database

    def count(self) -> int:
        with self._database.read() as connection:
            return len(_grouped(connection))

    def queue(self, offset: int = 0, limit: int | None = None) -> list[OpenQuestion]:
        """The most often asked first, then the latest."""
        with self._database.read() as connection:
            return [_in_full(connection, repeats) for repeats in _grouped(connection)[offset:][:limit]]

    def dismiss(self, turn: str) -> None:
        """Take this turn's question, with its repeats, off the queue. It comes back if it is asked again."""
        with self._database.write() as connection:
            _close(connection, turn)

    def answer(
        self, question: str, key: int, section: int, span: Span | None = None, *, turn: str | None = None
    ) -> int:
        """Answer a question and its paraphrases with these words of a section, or all of it. Returns the answer's id.

        It replaces an earlier answer to the same question in this document. `turn` is taken off the queue.
        """
        from doc2dial.library.asking import validated_question

        question = validated_question(" ".join(question.split()), self._access.storage.settings.limits)
        edition = self._access.edition(key)
        if not edition.current:
            raise InputError("That version of the document no longer answers. Choose the clause in the current one.")
        text = section_at(self._access.storage.document(key), section).text
        span = span or Span(0, len(text))
        if not 0 <= span.start < span.end <= len(text) or not span.of(text).strip():
            raise InputError("No words are chosen. Select the clause in a section that has text.")
        versions = {each.key for each in self._access.history(key)}
        author = self._access.viewer.name
        with self._database.write() as connection:
            for old in review.checks(connection):
                if old.key in versions and letters(old.question) == letters(question):
                    review.drop_check(connection, old.id)
            number, now = state.take_numbers(connection)[0], datetime.now(UTC)
            check = StoredCheck(number, question, key, section, *trimmed(text, *span), author, now)
            review.add_check(connection, check)
            activity.add(connection, [Activity(author, Action.ANSWER_CHECKED, edition.name, key=key)])
            if turn:
                _close(connection, turn)
        return number

    def answers(self) -> list[CheckedAnswer]:
        """The checked answers, latest first, including those that have lapsed."""
        return checked_answers(self._access)

    def withdraw(self, answer: int) -> None:
        found = next((each for each in self.answers() if each.id == answer), None)
        if found is None:
            raise NotFoundError("There is no such checked answer. It may have been withdrawn already.")
        entry = Activity(self._access.viewer.name, Action.ANSWER_WITHDRAWN, found.edition.name, key=found.edition.key)
        with self._database.write() as connection:
            review.drop_check(connection, answer)
            activity.add(connection, [entry])

    def weeks(self, count: int = 12, zone: tzinfo = UTC) -> list[Week]:
        """What happened in stored conversations in each of the last weeks, this one first."""
        mondays = [_monday(datetime.now(zone)) - timedelta(weeks=back) for back in range(count)]
        with self._database.read() as connection:
            turns = review.turn_results(connection, datetime.combine(mondays[-1], time(), zone))
        dated = [(_monday(turn.asked_at.astimezone(zone)), turn) for turn in turns]
        questions = Counter(monday for monday, _ in dated)
        refusals = Counter(monday for monday, turn in dated if turn.status == Status.NOT_FOUND)
        votes = Counter((monday, turn.vote) for monday, turn in dated)
        return [Week(day, questions[day], refusals[day], votes[day, 1], votes[day, -1]) for day in mondays]

    def export(self, folder: Path | str) -> int:
        """Write the checked answers and the votes as a set for `doc2dial train dialogue`. Returns its size."""
        return export_questions(self._access, Path(folder))


def _grouped(connection: Connection) -> list[list[TurnSummary]]:
    from doc2dial.library.paraphrases import gist

    groups: dict[Hashable, list[TurnSummary]] = defaultdict(list)
    for turn in review.open_turns(connection):
        groups[gist(turn.question), turn.named].append(turn)
    return sorted(groups.values(), key=len, reverse=True)


def _in_full(connection: Connection, repeats: Sequence[TurnSummary]) -> OpenQuestion:
    latest = repeats[0]
    turns = conversations.turns_of(connection, latest.conversation, latest.number - _CONTEXT_TURNS)
    *earlier, turn = (each for each in turns if each.number <= latest.number)
    return OpenQuestion(list(repeats), turn, earlier)


def _close(connection: Connection, turn: str) -> None:
    """A turn that another admin has closed meanwhile is in no group, and needs nothing more."""
    for repeats in _grouped(connection):
        if any(each.id == turn for each in repeats):
            review.close(connection, [each.id for each in repeats])


def _monday(moment: datetime) -> date:
    return moment.date() - timedelta(days=moment.weekday())
