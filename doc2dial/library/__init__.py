"""`Library`, and the types that its methods take and return."""

from doc2dial.core.answer import AnswerType
from doc2dial.core.corrections import ListedCorrection, StoredCorrection
from doc2dial.core.filters import Filter
from doc2dial.core.records import Edition, Failure, StatedFact
from doc2dial.core.report import Change, Outcome, Progress, Report, Stage
from doc2dial.library.conversations import Conversation
from doc2dial.library.library import Library
from doc2dial.library.review_tables import ReviewTable, WantedColumn
from doc2dial.store.conversations import StoredConversation, StoredTurn

__all__ = [
    "AnswerType",
    "Change",
    "Conversation",
    "Edition",
    "Failure",
    "Filter",
    "Library",
    "ListedCorrection",
    "Outcome",
    "Progress",
    "Report",
    "ReviewTable",
    "Stage",
    "StatedFact",
    "StoredConversation",
    "StoredCorrection",
    "StoredTurn",
    "WantedColumn",
]
