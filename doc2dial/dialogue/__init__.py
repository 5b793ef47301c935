"""Conversation state, and the choice to answer, ask back or decline."""

from doc2dial.dialogue.shelf import Models
from doc2dial.dialogue.suggestions import starters
from doc2dial.dialogue.turn import respond

__all__ = ["Models", "respond", "starters"]
