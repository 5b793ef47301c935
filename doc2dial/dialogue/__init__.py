"""The conversation: which documents a turn means, what it asks, and the reply."""

from doc2dial.dialogue.respond import query_for, respond, stream
from doc2dial.dialogue.suggestions import starters

__all__ = ["query_for", "respond", "starters", "stream"]
