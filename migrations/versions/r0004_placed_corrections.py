"""Corrections point at a place in one extraction, where they used to be searched for by their words.

The two rows of an edited fact become one. Retitled sections get their printed heading, and corrected facts their mark.
"""

import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op
from rapidfuzz.distance import Prefix

revision = "0004"
down_revision = "0003"

Json = dict[str, Any]
Sections = list[sa.Row[Any]]

_FOLLOWING_SECTIONS = 80


def upgrade() -> None:
    connection, tables = op.get_bind(), sa.MetaData()
    op.add_column("sections", sa.Column("printed", sa.Text(), nullable=True))
    op.add_column("facts", sa.Column("corrected", sa.Boolean(), nullable=False, server_default=sa.false()))
    tables.reflect(connection, only=["corrections", "extractions", "sections", "facts"])
    old = tables.tables["corrections"]
    rows = [dict(row) for row in connection.execute(old.select().order_by(old.c.id)).mappings()]
    converted = [_Converter(connection, tables, group).converted() for group in _edits(rows)]
    op.drop_table("corrections")
    new = op.create_table(
        "corrections",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("document", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["document"], ["documents.id"], name="fk_corrections_document"),
        sa.ForeignKeyConstraint(["key"], ["extractions.key"], name="fk_corrections_key"),
        sa.PrimaryKeyConstraint("id", name="pk_corrections"),
    )
    op.create_index("ix_corrections_document", "corrections", ["document"])
    op.create_index("ix_corrections_key", "corrections", ["key"])
    op.bulk_insert(new, converted)
    extractions = tables.tables["extractions"]
    for key, stamps in connection.execute(sa.select(extractions.c.key, extractions.c.stamps)).all():
        connection.execute(extractions.update().where(extractions.c.key == key).values(stamps=stamps[:3]))


def _edits(rows: list[Json]) -> Iterator[list[Json]]:
    """The rows of each edit. Replacing a fact wrote the wrong one and the right one under consecutive ids."""
    while rows:
        first, second = rows[0], rows[1] if len(rows) > 1 else None
        paired = (
            second is not None
            and (second["id"], second["document"], second["kind"]) == (first["id"] + 1, first["document"], "fact")
            and first["content"].get("wrong")
            and not second["content"]["wrong"]
        )
        yield rows[: 1 + bool(paired)]
        rows = rows[1 + bool(paired) :]


class _Converter:
    """One edit. Keys and ids come from one counter, so it was made on an extraction with a key below its id."""

    def __init__(self, connection: sa.Connection, tables: sa.MetaData, rows: list[Json]) -> None:
        self.connection, self.tables, self.row = connection, tables.tables, rows[0]
        self.contents = [row["content"] for row in rows]
        extractions = self.tables["extractions"].c
        query = sa.select(extractions.key).where(extractions.document == self.row["document"])
        keys = sorted(connection.scalars(query))
        self.earlier = [key for key in reversed(keys) if key < self.row["id"]]
        self.later = [key for key in keys if key > self.row["id"]]

    def converted(self) -> Json:
        """The new row. One whose words are found nowhere points at no words, and so is listed as lapsed."""
        convert = self._heading if self.row["kind"] == "heading" else self._facts
        found = [(key, *convert(self._sections(key))) for key in self.earlier[:1] or self.later[:1]]
        for key in (*self.earlier[1:], *self.later):
            if not found[-1][2]:
                found.append((key, *convert(self._sections(key))))
        key, content, _ = max(found, key=lambda each: each[2])
        self._mark_results()
        return self.row | {"key": key, "content": content}

    def _heading(self, sections: Sections) -> tuple[Json, bool]:
        (old,) = self.contents
        anchor = old["anchor"]
        places = []
        for number, section in enumerate(sections):
            if section.path and (section.printed or section.path[-1]) == anchor:
                places.append((self._fit(sections, number, 0), [number, [0, len(section.path[-1])], True]))
            for line in re.finditer(rf"(?m)^[^\S\n]*({re.escape(anchor)})", section.text):
                places.append((self._fit(sections, number, line.end()), [number, list(line.span(1)), False]))
        place = max(places, key=lambda each: each[0])[1] if places else [0, [0, 0], False]
        return {"place": place, "words": anchor, "level": old["level"], "title": old["title"]}, bool(places)

    def _fit(self, sections: Sections, number: int, offset: int) -> tuple[int, int]:
        """How well the text after a place, and its page, agree with what the heading's correction remembers."""
        later = sections[number + 1 : number + _FOLLOWING_SECTIONS]
        parts = [sections[number].text[offset:], *(part for each in later for part in (*each.path[-1:], each.text))]
        texts = ["".join(text.split()) for text in (" ".join(parts), self.contents[0]["following"])]
        return Prefix.similarity(*texts), -abs(sections[number].page - self.contents[0]["page"])

    def _facts(self, sections: Sections) -> tuple[Json, bool]:
        content: Json = {"old": None, "new": None}
        exact = True
        for old in self.contents:
            fit, number, in_heading, start = max(_clause_places(sections, old), key=lambda each: each[0], default=_LOST)
            exact &= all(fit)
            spans = {"object": old["object"], "clause": [0, len(old["clause"])], "condition": old["condition"]}
            fact = {name: span and [start + at if fit[0] else 0 for at in span] for name, span in spans.items()}
            fact |= {name: old[name] for name in ("subject", "relation", "value")}
            content["old" if old["wrong"] else "new"] = fact | {"section": number, "in_heading": in_heading}
            content |= {"words": old["clause"][slice(*old["object"])], "clause": old["clause"]}
        return content, exact

    def _mark_results(self) -> None:
        """In the extractions made since, mark the fact that this edit set or the section that it retitled."""
        made, facts, sections = self.contents[-1], self.tables["facts"], self.tables["sections"]
        if self.row["kind"] == "fact" and not made["wrong"]:
            same = [facts.c[name] == made[name] for name in ("relation", "clause", "value")]
            same += [facts.c.key.in_(self.later), facts.c.object == made["clause"][slice(*made["object"])]]
            self.connection.execute(facts.update().where(*same, facts.c.confidence == 1).values(corrected=True))
        for key in self.later if made.get("title") else ():
            found = self._sections(key)
            if retitled := [number for number, each in enumerate(found) if each.path[-1:] == [made["title"]]]:
                number = max(retitled, key=lambda each: self._fit(found, each, 0))
                where = sections.c.key == key, sections.c.number == number
                self.connection.execute(sections.update().where(*where).values(printed=made["anchor"]))

    def _sections(self, key: int) -> Sections:
        columns = self.tables["sections"].c
        query = sa.select(*columns["path", "text", "page", "printed"]).where(columns.key == key)
        return list(self.connection.execute(query.order_by(columns.number)))


_LOST = (False,), 0, False, 0


def _clause_places(sections: Sections, old: Json) -> Iterator[tuple[tuple[bool, ...], int, bool, int]]:
    """For each occurrence of a fact's clause: how well it fits, its section, whether in the heading, and its offset."""
    for number, section in enumerate(sections):
        for in_heading, text in ((False, section.text), (True, "".join(section.path[-1:]))):
            for occurrence, match in enumerate(re.finditer(re.escape(old["clause"]), text)):
                same_place = section.path == old["path"], section.path[-1:] == old["path"][-1:]
                yield (True, *same_place, occurrence == old["occurrence"]), number, in_heading, match.start()
