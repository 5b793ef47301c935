"""Which edition of a document answers: the newest, unless the turn names the year of another."""

from collections.abc import Collection, Iterable

from doc2dial.core.document import Span
from doc2dial.dialogue.language import cue, heard
from doc2dial.dialogue.names.directory import Directory


def editions_of(directory: Directory, key: int) -> list[int]:
    """All the editions of this document, itself included, newest first."""
    series = directory.listings[key].series
    return [key] if series is None else directory.by_series[series]


def superseded(directory: Directory, allowed: Collection[int]) -> set[int]:
    """The documents of which a newer edition is allowed."""
    return {key for keys in directory.by_series.values() for key in [one for one in keys if one in allowed][1:]}


def dated_editions(directory: Directory, keys: Iterable[int], text: str) -> list[tuple[int, Span]]:
    """The editions of these documents whose year the text gives, each with the words that give it."""
    editions = dict.fromkeys(one for key in keys for one in editions_of(directory, key))
    dated = {key: year for key in editions if len(editions_of(directory, key)) > 1 if (year := _year(directory, key))}
    return [
        (key, Span(*match.span()))
        for match in cue("edition_year").finditer(text.lower())
        for key, year in dated.items()
        if year.endswith(match["year"] or match["short"])
    ]


def chosen_editions(directory: Directory, keys: Iterable[int], text: str, preferred: Collection[int]) -> list[int]:
    """Each document in the edition that the text asks for, or else in a `preferred` one, or else in its newest."""
    chosen = []
    for key in keys:
        editions = editions_of(directory, key)
        asked = [one for one, _ in dated_editions(directory, [key], text)]
        if not asked and heard("earlier_edition", text):
            asked = editions[1:2]
        kept = [] if heard("newest_edition", text) else [one for one in editions if one in preferred]
        chosen += asked or kept[:1] or editions[:1]
    return list(dict.fromkeys(chosen))


def edition_label(directory: Directory, key: int) -> str:
    identity = directory.listings[key].identity
    return _year(directory, key) or identity.edition or directory.listings[key].name


def _year(directory: Directory, key: int) -> str:
    return directory.listings[key].identity.date[:4]
