"""Separate files that are editions of one document, and their order.

The newest edition answers, so two documents wrongly taken for editions hide one of them. A shared name is therefore
not enough: "Home Policy" may be two insurers', and "Lease" two tenants'.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import TypeVar

from doc2dial.core.records import Edition
from doc2dial.core.text import fold, is_chinese, letters
from doc2dial.extraction.identity.words import CONTRACTS, EDITION, LATIN_WORD, LAWS, MONTHS, YEAR, is_proper, telling

Key = TypeVar("Key", bound=Hashable)

_DATING = re.compile(
    rf"{EDITION.pattern}|(?:(?<![a-z])(?:{'|'.join(MONTHS)})[a-z]*\W*)?{YEAR.pattern}(?:[-./]\d\d(?!\d)){{0,2}}年?"
    r"|(?<![a-z])(?:the|edition|revised|amended|old|new)(?![a-z])|修订|修正|[新旧]版"
)
_FOLDERS_DATED = 2
_OWN_HAN_NAME = 6  # characters that tell; a Chinese name so long is that of one product


def in_series(editions: Sequence[Edition]) -> list[Edition]:
    """Set `series` and `newer_editions` on these documents, comparing them only with each other."""
    found = {each.key: _dated(each) for each in editions}
    for namesakes in grouped(found.values(), lambda each: (_undated(each.identity.name), each.identity.parties)):
        for members in _linked(namesakes) if len(namesakes) > 1 else ():
            found |= {each.key: each for each in _ordered(members)}
    return list(found.values())


def grouped(editions: Iterable[Edition], key: Callable[[Edition], Key]) -> list[list[Edition]]:
    groups: dict[Key, list[Edition]] = defaultdict(list)
    for edition in editions:
        groups[key(edition)].append(edition)
    return list(groups.values())


def folders_of(edition: Edition) -> tuple[str, ...]:
    """The folders that the file came from, innermost first."""
    path = PurePath(edition.path or edition.name)
    return tuple(folder.name for folder in path.parents if folder.name)


def _dated(edition: Edition) -> Edition:
    """A file that gives no date takes its folder's year."""
    year = "" if edition.identity.date else _folder_year(edition)
    return _with_date(edition, year) if year else edition


def _with_date(edition: Edition, date: str) -> Edition:
    return replace(edition, identity=replace(edition.identity, date=date))


def _folder_year(edition: Edition) -> str:
    return next((folder for folder in folders_of(edition)[:_FOLDERS_DATED] if YEAR.fullmatch(folder)), "")


def _undated(text: str) -> str:
    return letters(_DATING.sub(" ", fold(text).replace("_", " ")))


def _linked(namesakes: Sequence[Edition]) -> list[list[Edition]]:
    """The groups whose members are joined, directly or through others, by something that they share."""
    leaders: dict[Hashable, Hashable] = {}

    def leader(item: Hashable) -> Hashable:
        while (above := leaders.setdefault(item, item)) != item:
            leaders[item] = item = leaders.setdefault(above, above)
        return item

    for edition in namesakes:
        for link in _links(edition):
            leaders[leader(edition.key)] = leader(link)
    groups = grouped(namesakes, lambda each: leader(each.key))
    return [part for group in groups for part in _by_publisher(group)]


def _links(edition: Edition) -> Iterator[tuple[str, str]]:
    """The edition's links. Namesakes that share a link are editions of one document."""
    identity = edition.identity
    yield "path", "/".join(map(_undated, (PurePath(edition.name).stem, *folders_of(edition))))
    if identity.kind in CONTRACTS:
        if len(identity.parties) > 1:
            yield "parties", ""
        return
    if identity.publisher:
        yield "publisher", letters(identity.publisher)
    if identity.kind in LAWS or _is_own_name(identity.name):
        yield "name", ""


def _is_own_name(name: str) -> bool:
    if is_chinese(name):
        return len(_undated(telling(name))) >= _OWN_HAN_NAME
    return any(map(is_proper, LATIN_WORD.findall(name)))


def _by_publisher(group: list[Edition]) -> list[list[Edition]]:
    """Split a group by publisher. Only a name's start counts, since a company may change its ending."""

    def publisher(edition: Edition) -> str:
        name = edition.identity.publisher
        return letters(name[:4] if is_chinese(name) else name.partition(" ")[0])

    return grouped(group, publisher) if len({publisher(each) for each in group} - {""}) > 1 else [group]


def _ordered(members: Sequence[Edition]) -> list[Edition]:
    """Number the members from the newest, by date or version, or by folders' years if the dates are alike.

    Members with neither are left out, and none is returned if two tie.
    """
    years = [_folder_year(each) for each in members]
    if all(years) and len(set(years)) > len({each.identity.date for each in members}):
        members = [_with_date(each, year) for each, year in zip(members, years, strict=True)]
    ranks = {each.key: _rank(each) for each in members}
    dated = [each for each in members if each.identity.date]
    placed = dated if len(dated) > 1 else [each for each in members if ranks[each.key][1]]
    if placed is not dated:
        ranks = {key: ("", numbers) for key, (_, numbers) in ranks.items()}
    newest_first = sorted({ranks[each.key] for each in placed}, reverse=True)
    if len(newest_first) < len(placed) or len(placed) < 2:
        return []
    series, newer = min(each.document for each in placed), {rank: at for at, rank in enumerate(newest_first)}
    return [replace(each, series=series, newer_editions=newer[ranks[each.key]]) for each in placed]


def _rank(edition: Edition) -> tuple[str, tuple[int, ...]]:
    return edition.identity.date, tuple(map(int, re.findall(r"\d{1,4}", edition.identity.edition)))
