"""Give stored answers their typed parts, the documents that they show, and the state after them.

Release 0.1 stored a reply as text. That text is kept as it is, and is read here once, in that release's wording.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_EXCHANGES_KEPT = 8
_TITLE_CHARACTERS = 120  # from here on, a reply may have shortened a title
_CONFUSED_CHARACTERS = 30
_SOURCE = re.compile(r"(?:Source: |出处：).* \[.*\]")
_OFFER = re.compile(r"Another document does speak of it\. Shall I look there\?|另一份文档提到了这一点，要查看吗？")
_NOT_STATED = ("not stated", "未写明")

Json = dict[str, Any]

_turns = sa.table(
    "turns",
    sa.column("id"),
    sa.column("conversation"),
    sa.column("number"),
    sa.column("question"),
    sa.column("answer", sa.JSON),
)
_citations = sa.table("citations", sa.column("turn"), sa.column("key"))


def upgrade() -> None:
    connection = op.get_bind()
    titles = _titles(connection)
    names = {row.key: row.name for row in connection.execute(sa.text("SELECT key, name FROM extractions"))}
    cited = defaultdict(set)
    for turn, key in connection.execute(sa.select(_citations)):
        cited[turn].add(key)
    for conversation in connection.scalars(sa.select(_turns.c.conversation).distinct()).all():
        exchanges: list[Json] = []
        query = sa.select(_turns).where(_turns.c.conversation == conversation).order_by(_turns.c.number)
        for turn in connection.execute(query).all():
            answer = turn.answer | _parts(turn.answer)
            keys = cited[turn.id] | set(_named(answer, titles, names, cited[turn.id]))
            quoted = [
                [one["key"], one["section"], line["span"]] for one in answer["quotations"] for line in one["lines"]
            ]
            exchanges = [{"question": turn.question, "quoted": quoted}, *exchanges][:_EXCHANGES_KEPT]
            choices = [key for title in answer["choices"] for key in _with_title(title, titles, keys)[-1:]]
            state = {"named": [answer["focus"]] if answer["focus"] else [], "exchanges": exchanges, "choices": choices}
            answer |= {"keys": sorted(keys), "state": state}
            connection.execute(_turns.update().where(_turns.c.id == turn.id).values(answer=answer))
            for key in keys - cited[turn.id]:
                connection.execute(_citations.insert().values(turn=turn.id, key=key))


def _titles(connection: sa.Connection) -> dict[int, str]:
    rows = connection.execute(sa.text("SELECT key, title FROM extractions ORDER BY key"))
    return {key: " ".join(title.split()).strip("《》")[:_TITLE_CHARACTERS] for key, title in rows}


def _with_title(shown: str, titles: dict[int, str], keys: set[int]) -> list[int]:
    """Those of these documents that are shown under this title, which may be followed by a file's name."""
    fitting = [key for key in sorted(keys) if titles.get(key) and shown.startswith(titles[key])]
    return sorted(fitting, key=lambda key: len(titles[key]))


def _named(answer: Json, titles: dict[int, str], names: dict[int, str], known: set[int]) -> Iterator[int]:
    """Documents that the answer names, and that release 0.1 took for another whose title begins alike."""
    words = "\n".join([answer["reply"], *answer["choices"], *answer["suggestions"]])
    known_titles = [titles[key] for key in known if key in titles]
    beginnings = {title[:_CONFUSED_CHARACTERS] for title in known_titles}
    for key, title in titles.items():
        if title in known_titles:
            if names[key] in words and names[key] not in map(names.get, known):
                yield key
        elif title[:_CONFUSED_CHARACTERS] in beginnings:
            within_longer = sum(words.count(other) for other in known_titles if title in other)
            if words.count(title) > within_longer:
                yield key


def _parts(answer: Json) -> Json:
    """The reply's message, lead, quotation, rows and notes."""
    lines = answer["reply"].split("\n")
    if answer["table"]:
        heading = lines[0] if len(lines) == 1 or not (lines[0].startswith("- ") or len(answer["table"][0]) > 3) else ""
        return {"message": heading, "quotations": [], "rows": [_row(answer, row) for row in answer["table"][1:]]}
    source = next((at for at, line in enumerate(lines) if _SOURCE.fullmatch(line)), None)
    if source is None or not answer["results"] or not answer["results"][0]["highlight"]:
        numbered = {f"{number}. {title}" for number, title in enumerate(answer["choices"], 1)}
        own = [line for line in lines if line not in numbered and not _SOURCE.fullmatch(line)]
        notes = [{"text": line} for line in own if _OFFER.fullmatch(line)]
        return {
            "message": "\n".join(line for line in own if not _OFFER.fullmatch(line)),
            "quotations": [],
            "notes": notes,
        }
    first = answer["results"][0]
    quoted = next((at for at in range(source) if lines[at].startswith("“")), None)
    spans = [] if quoted is None else _spans(first["text"], lines[quoted])
    return {
        "message": "\n".join(lines[:source]) if quoted is None else "",  # a language model's wording
        "lead": lines[0] if quoted else "",
        "quotations": [_quotation(first, spans or [first["highlight"]])],
        "notes": [{"text": line} for line in lines[source + 1 :]],
    }


def _spans(text: str, quotation: str) -> list[list[int]]:
    """Where the parts of a quotation, which had been put on one line, stand in the section's text."""
    spans, position = [], 0
    for part in quotation[1:-1].removesuffix("…").split(" … "):
        match = re.compile(r"\s+".join(map(re.escape, part.split()))).search(text, position)
        if not match or not match[0]:
            return []
        spans.append(list(match.span()))
        position = match.end()
    return spans


def _quotation(result: Json, spans: list[list[int]]) -> Json:
    lines = [
        {
            "kind": "paragraph",
            "text": line[0],
            "span": list(line.span()),
            "after_gap": bool(at) and line.start() == start,
        }
        for at, (start, end) in enumerate(spans)
        for line in re.compile(r".+").finditer(result["text"], start, end)
    ]
    return {name: result[name] for name in ("key", "section", "title", "path", "page")} | {"lines": lines}


def _row(answer: Json, entries: list[Json]) -> Json:
    *topic, title, words, _ = entries
    result = None if title["result"] is None else answer["results"][title["result"]]
    return {
        "key": result and result["key"],
        "title": title["text"],
        "finding": "stated" if result or words["text"] not in _NOT_STATED else "not_stated",
        "topic": topic[0]["text"] if topic else "",
        "value": words["text"] if result else "",
        "quotations": [_quotation(result, [result["highlight"]])] if result and result["highlight"] else [],
        "result": title["result"],
    }
