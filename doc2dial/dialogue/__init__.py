"""Conversation state, and the choice to answer, ask back or decline."""
