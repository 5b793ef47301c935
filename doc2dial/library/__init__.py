"""`Library`, and the types that its methods take and return."""

from doc2dial.core.records import Edition, Failure, StatedFact
from doc2dial.core.report import Change, Outcome, Progress, Report, Stage
from doc2dial.library.conversations import Conversation
from doc2dial.library.library import Library
from doc2dial.store.conversations import StoredConversation, StoredTurn
from doc2dial.store.corrections import StoredCorrection

__all__ = [
    "Change",
    "Conversation",
    "Edition",
    "Failure",
    "Library",
    "Outcome",
    "Progress",
    "Report",
    "Stage",
    "StatedFact",
    "StoredConversation",
    "StoredCorrection",
    "StoredTurn",
]
