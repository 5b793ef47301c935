"""Matching the text of two documents, or of two versions of one, in time proportional to their length.

`parts` cuts both documents at the same headings, `pairing` says which part became which, `edits` finds the words that
differ within a pair, and `places` finds where some words of one document stand in the other.
"""
