"""The HTTP API's routes for what changed between versions, and for corrections."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from doc2dial.api.errors import Error, documented
from doc2dial.api.guard import Seen
from doc2dial.api.schemas import Offset
from doc2dial.core.corrections import correction_json, same_fact
from doc2dial.core.difference import difference_json
from doc2dial.core.document import Fact, Span
from doc2dial.core.document_json import EditionJson, edition_json
from doc2dial.core.errors import NotFoundError

router = APIRouter(prefix="/api", responses=documented(Error))


class ClauseText(BaseModel):
    section: int
    path: list[str]
    page: int
    text: str


class ChangedClause(BaseModel):
    kind: Literal["added", "removed", "changed", "moved"]
    old: ClauseText | None
    new: ClauseText | None
    edits: list[tuple[tuple[int, int], tuple[int, int]]] = Field(description="Offsets into the old and new texts.")


class ChangedFact(BaseModel):
    relation: str
    old: list[str]
    new: list[str]


class Changes(BaseModel):
    old: EditionJson
    new: EditionJson
    clauses: list[ChangedClause]
    facts: list[ChangedFact]


class FactValue(BaseModel):
    relation: str
    value: str | None


class Correction(BaseModel):
    """`key` and `section` say where it holds now or, if it has lapsed, where it last held."""

    id: int
    document: str
    key: int
    section: int
    path: list[str]
    words: str
    kind: Literal["heading", "fact"]
    level: int | None = None
    title: str | None = None
    clause: str | None = None
    old: FactValue | None = None
    new: FactValue | None = None
    lapsed: bool
    author: str
    made_at: str


class HeadingEdit(BaseModel):
    """Retitle a section, change its level or `remove` its heading. With `words`, make those a heading instead."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["heading"]
    section: Offset
    title: str | None = None
    level: int | None = None
    words: tuple[Offset, Offset] | None = Field(None, description="Offsets into the section's text.")
    remove: bool = False

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if self.remove == (bool(self.words) or self.title is not None or self.level is not None):
            raise ValueError("Give either remove, or a title, a level or words.")
        if self.words and self.title is not None:
            raise ValueError("Make the heading first, and then retitle it.")
        return self


class FactEdit(BaseModel):
    """Set the value of the fact of this relation on these words, adding it if need be, or `remove` it."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["fact"]
    section: Offset
    relation: str
    words: tuple[Offset, Offset] = Field(description="Offsets into the section's text, or its heading.")
    in_heading: bool = False
    value: Annotated[str, Field(max_length=500)] | None = None
    remove: bool = False


class Corrected(BaseModel):
    key: int = Field(description="The document's key afterwards.")


@router.get("/documents/{key}/changes")
def changes(
    library: Seen, key: int, old: Annotated[int | None, Query(description="By default, the version before.")] = None
) -> Changes:
    """Show which clauses and facts differ from another version or document."""
    before = library.previous(key) if old is None else library.edition(old)
    editions = {"old": edition_json(before), "new": edition_json(library.edition(key))}
    return Changes.model_validate(editions | difference_json(library.diff(before.key, key)))


@router.get("/corrections")
def corrections(
    library: Seen, key: Annotated[int | None, Query(description="Only this document's.")] = None
) -> list[Correction]:
    """List corrections, oldest first, lapsed ones among them. For admins."""
    return [Correction(**correction_json(each)) for each in library.corrections(key)]


@router.post("/documents/{key}/corrections")
def correct(library: Seen, key: int, edit: Annotated[HeadingEdit | FactEdit, Field(discriminator="kind")]) -> Corrected:
    """Correct what this key shows. It is refused if the same place has been corrected or changed since. For admins."""
    if isinstance(edit, FactEdit):
        return Corrected(key=library.correct_fact(key, *_facts(library.document(key).facts, edit)))
    if edit.remove:
        return Corrected(key=library.remove_heading(key, edit.section))
    if edit.words:
        return Corrected(key=library.add_heading(key, edit.section, Span(*edit.words), edit.level))
    return Corrected(key=library.correct_heading(key, edit.section, title=edit.title, level=edit.level))


@router.delete("/documents/{key}/corrections/{correction}")
def undo(library: Seen, key: int, correction: int) -> Corrected:
    """Undo a correction, or dismiss one that has lapsed. For admins."""
    return Corrected(key=library.undo_correction(key, correction))


def _facts(stated: tuple[Fact, ...], edit: FactEdit) -> tuple[Fact | None, Fact | None]:
    """The fact that an edit replaces, and the one that it sets."""
    words = Span(*edit.words)
    new = Fact("", edit.relation, edit.section, words, words, edit.value, in_heading=edit.in_heading)
    old = next((each for each in stated if same_fact(each, new)), None)
    if edit.remove and old is None:
        raise NotFoundError(f"Those words state no {edit.relation}. /api/facts lists the document's facts.")
    if edit.remove:
        return old, None
    return old, replace(old, object=words, value=edit.value) if old else new
