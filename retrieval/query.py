"""What is searched for: a turn, and the conversation before it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Query:
    """`text` is the turn, without the words that name a document when it is searched within that document.

    `questions` and `replies` are the earlier ones, newest first. `focus` holds the keys of the documents under
    discussion, which count as evidence and are no limit. `rejected` holds (key, section) pairs to leave out.
    """

    text: str
    questions: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()
    focus: frozenset[int] = frozenset()
    rejected: frozenset[tuple[int, int]] = frozenset()

    @property
    def last_question(self) -> str:
        return self.questions[0] if self.questions else ""

    @property
    def last_reply(self) -> str:
        return self.replies[0] if self.replies else ""
