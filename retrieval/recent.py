"""Keeping what was worked out from a large object that cannot change."""

from collections.abc import Callable
from threading import Lock
from typing import TypeVar

from cachetools import LRUCache, cached

Subject = TypeVar("Subject")
Value = TypeVar("Value")


def by_identity(size: int) -> Callable[[Callable[[Subject], Value]], Callable[[Subject], Value]]:
    """A cache by the argument's identity, since hashing a document would read all its text.

    Each entry holds on to its argument, so no other object can take that identity.
    """

    def decorate(work: Callable[[Subject], Value]) -> Callable[[Subject], Value]:
        @cached(LRUCache(size), key=id, lock=Lock())
        def kept(subject: Subject) -> tuple[Subject, Value]:
            return subject, work(subject)

        return lambda subject: kept(subject)[1]

    return decorate
