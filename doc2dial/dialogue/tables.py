"""Answers with a row for each document: comparisons and lists, drawn from the stored facts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from doc2dial.core.answer import Answer, Citation, Entry, Status
from doc2dial.core.document import Fact
from doc2dial.core.schema import Relation, ValueType
from doc2dial.core.text import fold_aligned
from doc2dial.core.values import QUANTITIES
from doc2dial.dialogue.conditions import bound_types, filtered
from doc2dial.dialogue.language import cue, heard, without
from doc2dial.dialogue.naming import meant, namings, unnamed
from doc2dial.dialogue.overview import wants_summary
from doc2dial.dialogue.relations import MENTIONED, SAME_TOPIC, relations_asked, relations_of
from doc2dial.dialogue.replies import one_line, place
from doc2dial.dialogue.search import search
from doc2dial.dialogue.shelf import Models, Shelf, keys_of
from doc2dial.dialogue.state import Turn
from doc2dial.dialogue.weighing import weigh
from doc2dial.retrieval.probe import Query
from doc2dial.retrieval.ranker import load_ranker
from doc2dial.retrieval.terms import phrase
from doc2dial.retrieval.wording import content_terms

_MOST_COMPARED, _CELL_CHARACTERS = 8, 300
_WORDY, _FEWEST_VALUES = (ValueType.CLAUSE, ValueType.PHRASE), 3
_NAMED = 0.5  # a naming's score, in a turn that is known to name documents


@dataclass(frozen=True, slots=True)
class Row:
    key: int
    words: str
    citation: Citation | None = None
    topic: str = ""


def comparison(turn: Turn, models: Models) -> Answer | None:
    text = turn.query.turn
    if not (heard("compare", text) or heard("either", text)):
        return None
    keys, parts = _compared(turn, text)
    follows = len(keys) == 1  # "how does that compare with B?"
    keys = list(dict.fromkeys([*sorted(turn.earlier_focus), *keys]))[-_MOST_COMPARED:] if follows else keys
    if len(keys) < 2:
        return None
    rest = " ".join(without("either", without("compare", one)) for one in parts).strip()
    topic = turn.query.question() if follows and not content_terms(rest) else rest
    asked = relations_asked(turn.shelf, topic)
    relations = _relations(turn.shelf, keys, [name for name, score in asked.items() if score >= MENTIONED][:1])
    if relations or not content_terms(topic):
        relations = relations or [one for one in _relations(turn.shelf, keys) if one.type in QUANTITIES]
        rows = [
            row for relation in relations for row in _stating(turn, relation, keys, keep_silent=len(relations) == 1)
        ]
    else:
        rows = [_looked_up(turn, key, topic, models) for key in keys]
    return _tabled(turn, rows, []) if rows else None


def listing(turn: Turn, models: Models) -> Answer | None:
    shelf, say, text = turn.shelf, turn.say, turn.query.turn
    if not (heard("list", text) or (heard("compare", text) and not turn.named and not turn.query.focus)):
        return None
    topic = without("list", text)
    likeliest = keys_of(shelf.search(dict.fromkeys(content_terms(f"{topic} {Query(topic, topic).formal}"), 1.0)))
    if not likeliest or not shelf.catalogue.listings[likeliest[0]].schema:
        return None
    if (relation := _listed_by(shelf, topic)) is None:
        return None if turn.named or not heard("several", text) else _speaking_of(turn, topic, likeliest, models)
    schemas = [name for name, one in relations_of(shelf) if one.name == relation.name]
    keys = sorted(shelf.keys.intersection(key for name in schemas for key in shelf.catalogue.by_schema[name]))
    stated = _facts(shelf, relation, keys)
    silent = [key for key in keys if key not in stated]
    kept = filtered(text, relation, stated)
    if heard("lacking", text) and kept is stated:
        rows, silent = [Row(key, say("not_stated")) for key in silent], []
    else:
        rows = [_row(turn, relation, key, facts) for key, facts in kept.items()]
    heading = say("matching", label=relation.labelled(say.chinese), count=len(rows), total=len(keys))
    return _tabled(turn, rows, silent, heading)


def summary(turn: Turn) -> Answer | None:
    """The values that the document under discussion states."""
    if (key := turn.only) is None or not wants_summary(turn):
        return None
    relations = [relation for relation in _relations(turn.shelf, [key]) if relation.type not in _WORDY]
    rows = [row for relation in relations for row in _stating(turn, relation, [key], keep_silent=False)]
    return (
        replace(_tabled(turn, rows, [], turn.shelf.catalogue.title(key)), focus=key)
        if len(rows) >= _FEWEST_VALUES
        else None
    )


def _listed_by(shelf: Shelf, topic: str) -> Relation | None:
    """The relation asked for. A mere hint is enough where its values are of the kind that the condition gives."""
    scores = relations_asked(shelf, topic)
    relations = _relations(shelf, shelf.keys, list(scores))
    bounded = (one for one in relations if one.type in bound_types(topic))
    plain = (one for one in relations if scores[one.name] >= (MENTIONED if one.type in _WORDY else SAME_TOPIC))
    return next(bounded, None) or next(plain, None)


def _speaking_of(turn: Turn, topic: str, likeliest: Sequence[int], models: Models) -> Answer:
    """Without stored facts a list cannot be complete, and says how far it looked."""
    rows = [_looked_up(turn, key, topic, models) for key in likeliest[:_MOST_COMPARED]]
    found = [row for row in rows if row.citation]
    return _tabled(turn, found, [], turn.say("looked_up", count=len(found), total=len(rows)))


def _compared(turn: Turn, text: str) -> tuple[list[int], list[str]]:
    """The documents that the parts of the turn name, and those parts without the names."""
    cuts = [at for match in cue("between_names").finditer(fold_aligned(text)) for at in match.span()]
    edges = [0, *cuts, len(text)]
    keys, rest = [], []
    for part in (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)):
        found = meant([one for one in namings(turn.shelf, part, turn.pool) if one.score >= _NAMED])
        products = [one for one in found if turn.shelf.catalogue.listings[one.key].schema]
        found = products or [one for one in found if one.firm and heard("compare_outright", text)]
        keys += [one.key for one in found]
        rest.append(unnamed(part, found[0]) if found else part)
    return list(dict.fromkeys(keys))[:_MOST_COMPARED], rest


def _relations(shelf: Shelf, keys: Collection[int], names: Sequence[str] | None = None) -> list[Relation]:
    """The relations of these documents' schemas: all of them, or those with these names in their order."""
    used = {name for name, members in shelf.catalogue.by_schema.items() if not set(members).isdisjoint(keys)}
    known = {relation.name: relation for schema, relation in relations_of(shelf) if schema in used}
    return list(known.values()) if names is None else [known[name] for name in names if name in known]


def _facts(shelf: Shelf, relation: Relation, keys: Collection[int]) -> dict[int, list[Fact]]:
    stated = defaultdict(list)
    for key, fact in shelf.corpus.facts(relation.name, keys):
        stated[key].append(fact)
    return {key: sorted(stated[key], key=lambda fact: -fact.confidence) for key in keys if key in stated}


def _stating(turn: Turn, relation: Relation, keys: Sequence[int], keep_silent: bool) -> list[Row]:
    stated = _facts(turn.shelf, relation, keys)
    rows = [
        _row(turn, relation, key, stated[key]) if key in stated else Row(key, turn.say("not_stated")) for key in keys
    ]
    label = relation.labelled(turn.say.chinese)
    return [replace(row, topic=label) for row in rows] if stated or keep_silent else []


def _row(turn: Turn, relation: Relation, key: int, facts: Sequence[Fact]) -> Row:
    """The fact under the relation's own heading or else the surest, beside its section's other values."""
    sections = turn.shelf.document(key).sections
    labels = phrase(relation.label), phrase(relation.label_zh)
    first = max(facts, key=lambda fact: any(label in phrase(sections[fact.section].heading) for label in labels))
    section = sections[first.section]
    beside = sorted((fact for fact in facts if fact.section == first.section), key=lambda fact: fact.object)
    words = (
        fact.words(section, fact.object) + (f" ({fact.words(section, fact.condition)})" if fact.condition else "")
        for fact in beside
    )
    citation = turn.shelf.cite(key, section, None if first.in_heading else first.object)
    return Row(key, one_line(turn.say("separator").join(dict.fromkeys(words)), _CELL_CHARACTERS), citation)


def _looked_up(turn: Turn, key: int, topic: str, models: Models) -> Row:
    """For a topic that is no relation, the document is asked like any other time."""
    shelf = Shelf(turn.shelf.corpus, [key])
    query = Query(topic, topic, focus=shelf.keys, relations=relations_asked(shelf, topic))
    evidence = weigh(query, (), search(shelf, query), load_ranker(models.ranker), models)
    section = evidence.candidates[0].section
    if evidence.doubt > 0 or evidence.highlight is None:
        return Row(key, turn.say("not_stated"))
    words = one_line(evidence.highlight.of(section.text), _CELL_CHARACTERS)
    return Row(key, words, shelf.cite(key, section, evidence.highlight))


def _tabled(turn: Turn, rows: Sequence[Row], silent: Sequence[int], heading: str = "") -> Answer:
    say, title = turn.say, turn.shelf.catalogue.title
    topics = any(row.topic for row in rows)
    alone = topics and len({row.key for row in rows}) == 1
    header = ["topic"] * topics + ["document", "answer", "where"]
    table = [tuple(Entry(say(column)) for column in header)]
    lines = [heading] if heading else []
    results: list[Citation] = []
    for position, row in enumerate([*rows, *(Row(key, say("not_stated")) for key in silent)]):
        result, where = (len(results), place(say, row.citation)) if row.citation else (None, "")
        results += [row.citation] if row.citation else []
        cells = Entry(title(row.key), result), Entry(row.words, result), Entry(where, result)
        table.append((*[Entry(row.topic)] * topics, *cells))
        if position < len(rows):
            if row.topic and not alone and (position == 0 or rows[position - 1].topic != row.topic):
                lines.append(row.topic)
            label = row.topic if alone else title(row.key)
            lines.append("- " + say("row" if where else "bare_row", title=label, value=row.words, place=where))
    lines += [say("silent", titles=say("separator").join(map(title, silent)))] if silent else []
    status = Status.ANSWERED if results or heading else Status.NOT_FOUND
    return Answer(status, "\n".join(lines), tuple(results), table=tuple(table) if len(table) > 1 else ())
