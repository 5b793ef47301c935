"""Reading schemas from TOML, and choosing one for a document."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from doc2dial.core.document import Document
from doc2dial.core.errors import InputError
from doc2dial.core.schema import NO_SCHEMA, Relation, Schema, ValueType
from doc2dial.core.text import fold, width
from doc2dial.extraction.facts.patterns import compiled

SHIPPED = Path(__file__).with_name("schemas")
_SAMPLE_CHARACTERS = 30_000
_LEAST_CUES = 2  # different ones: a single word does not make a document a contract
_MOST_COUNTED = 20
_INHERITED = ("description", "cues", "subject", "entity", "part", "about", "against", "density")
_IN_THE_TITLE = 30  # times that a word counts there
_DENSITY_BYTES = 10_000


class _SchemaFile(msgspec.Struct, forbid_unknown_fields=True):
    relations: dict[str, dict[str, Any]] = {}
    extends: str | None = None
    description: str | None = None
    cues: tuple[str, ...] | None = None
    subject: str | None = None
    entity: str | None = None
    part: str | None = None
    about: tuple[str, ...] | None = None
    against: tuple[str, ...] | None = None
    density: float | None = None


def load_schemas(folders: Sequence[Path] = ()) -> dict[str, Schema]:
    """The shipped schemas and every `NAME.toml` in the folders. A later one replaces an earlier of the same name."""
    schemas: dict[str, Schema] = {}
    for folder in (SHIPPED, *folders):
        for path in sorted(folder.glob("*.toml")):
            schemas[path.stem] = _read(path, schemas)
    return schemas


def named_schema(name: str, folders: Sequence[Path] = ()) -> Schema:
    """The schema with this name, or in this TOML file."""
    schemas = load_schemas(folders)
    if name.endswith(".toml"):
        return _read(Path(name), schemas)
    if name not in schemas:
        raise InputError(f"There is no schema {name!r}. Use {', '.join(schemas)}, {NO_SCHEMA}, or a .toml file.")
    return schemas[name]


def choose_schema(document: Document, schemas: Mapping[str, Schema]) -> Schema | None:
    """The schema whose cues the document uses most. In a tie a user's schema beats the one that it extends."""
    parts, size = [document.title], 0
    for section in document.sections:
        parts += [section.heading, section.text[:_SAMPLE_CHARACTERS]]
        size += len(section.text)
        if size > _SAMPLE_CHARACTERS:
            break
    sample = fold("\n".join(parts))
    title = fold(f"{document.title}\n{document.identity.name}\n{document.identity.kind}")
    best, most = None, 0.0
    for schema in schemas.values():
        cues = schema.cues or [cue for relation in schema.relations for cue in relation.cues]
        counts = [count for cue in cues if (count := sample.count(fold(cue)))]
        evidence = sum(min(count, _MOST_COUNTED) ** 0.5 for count in counts)
        against = sum(sample.count(word) + _IN_THE_TITLE * (word in title) for word in map(fold, schema.against))
        least = max(against, schema.density * width(sample) / _DENSITY_BYTES, 1)
        if sum(counts) >= least and len(counts) >= min(_LEAST_CUES, len(schema.cues)) and evidence >= most:
            best, most = schema, evidence
    return best


def _read(path: Path, known: Mapping[str, Schema]) -> Schema:
    try:
        source = path.read_bytes()
        file = _parsed(source)
        if file.extends and file.extends not in known:
            raise ValueError(f"it extends {file.extends!r}, which is not among {', '.join(known)}")
        schema = _schema(path.stem, source, known[file.extends] if file.extends else None)
        if path.parent != SHIPPED:  # compiling is slow, so the shipped patterns wait until they are needed
            _check_patterns(schema, file)
        return schema
    except OSError as error:
        raise InputError(f"The schema {path} cannot be read: {error.strerror}. Check the path.") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"The schema {path} is not valid: {error}. See docs/schemas.md for the format.") from error


def _check_patterns(schema: Schema, file: _SchemaFile) -> None:
    own = [schema.by_name[name] for name in file.relations]
    patterns = [pattern for r in own for pattern in (*r.patterns, *r.unless, *r.object, *r.about, r.same_as_pattern)]
    patterns += [pattern for relation in own for _, pattern in relation.otherwise]
    for pattern in filter(None, (file.entity, file.part, *(file.about or ()), *patterns)):
        compiled(pattern)


@lru_cache(maxsize=64)
def _parsed(source: bytes) -> _SchemaFile:
    return msgspec.convert(tomllib.loads(source.decode("utf-8-sig")), _SchemaFile)


@lru_cache(maxsize=64)
def _schema(name: str, source: bytes, base: Schema | None) -> Schema:
    file, base = _parsed(source), base or Schema(name, name, ())
    relations = base.by_name | {key: _relation(key, fields, base) for key, fields in file.relations.items()}
    if not relations:
        raise ValueError("it has no [relations.NAME] table")
    given = {key: value for key in _INHERITED if (value := getattr(file, key)) is not None}
    if file.cues is not None:
        base = replace(base, against=(), density=0.0)  # they were set for other cues
    schema = replace(base, name=name, relations=tuple(relations.values()), **given)
    for wanted in (schema.subject, *(relation.same_as for relation in schema.relations)):
        if wanted and wanted not in relations:
            raise ValueError(f"it refers to the relation {wanted!r}, which it does not have")
    return schema


def _relation(name: str, fields: dict[str, Any], base: Schema) -> Relation:
    if unknown := fields.keys() - Relation.__dataclass_fields__.keys():
        raise ValueError(f"the relation {name} has the unknown field {min(unknown)!r}")
    label = fields.get("label", name.replace("_", " ").capitalize())
    defaults = vars(base.by_name[name]) if name in base.by_name else {"label": label, "label_zh": label}
    try:
        relation = msgspec.convert(defaults | fields | {"name": name}, Relation)
    except msgspec.ValidationError as error:
        raise ValueError(f"in the relation {name}, {error}") from error
    if not (relation.cues or relation.headings or relation.patterns) or not all(map(str.strip, relation.cues)):
        raise ValueError(f"the relation {name} needs cues, and none may be blank")
    if relation.type is ValueType.TEXT and not relation.patterns:
        raise ValueError(f"the relation {name} is of type text, which needs patterns")
    return relation if relation.asks else replace(relation, asks=(relation.label, *relation.cues))
