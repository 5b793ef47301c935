"""The cheap evidence for each candidate: its words, its meaning, its place in the tree, and the conversation."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import PurePath

import numpy as np

from doc2dial.core.document import Listing
from doc2dial.core.text import is_chinese, letters
from doc2dial.retrieval.passages import introduction, is_lead_in, table_at, usual_size
from doc2dial.retrieval.rank.candidates import Candidate
from doc2dial.retrieval.rank.groups import Groups
from doc2dial.retrieval.rank.meaning import meaning_features
from doc2dial.retrieval.rank.network import Columns, Numbers
from doc2dial.retrieval.rank.probe import Probe
from doc2dial.retrieval.terms import content_terms, terms

_SATURATION = 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.6  # BM25's b
_UNSEEN_PAIR = 0.2  # most pairs of Chinese characters that no document has merely straddle two words
_PASSAGES_COUNTED = 150  # of a document, for a term's rarity in it: only candidates are counted
_HEADING_CHARACTERS = 200
_QUOTATION_LETTERS = 24
_REPLIES_TRACED = 4
_TERMS_A_CHINESE_WORD = 2.5
_QUESTION = re.compile(r"[?？吗呢]\W*$")


def features(probe: Probe, candidates: Sequence[Candidate], listings: Mapping[int, Listing]) -> Columns:
    """A named column of numbers for each feature, with a row for each candidate."""
    documents = Groups([one.key for one in candidates])
    sections = Groups([(one.key, one.section.index) for one in candidates])
    columns = _words(probe, candidates, listings, documents, sections)
    columns |= meaning_features(probe, candidates, documents, sections, columns["turn.passage"])
    columns |= _places(probe, candidates)
    columns |= _after_reply(probe, candidates, columns)
    return columns | {name: np.full(len(candidates), value, np.float32) for name, value in _turn(probe).items()}


def _words(
    probe: Probe, candidates: Sequence[Candidate], listings: Mapping[int, Listing], documents: Groups, sections: Groups
) -> Columns:
    """The share of each view's terms, weighed by rarity, that each place has: the passage, its heading and so on."""
    wanted = list(dict.fromkeys(term for view in probe.terms.values() for term in view))
    uses = np.array([[view.get(term, 0) for term in wanted] for view in probe.terms.values()], np.float32)
    rarity = np.array([_rarity(probe, term) for term in wanted], np.float32)
    weights = uses * rarity / (uses @ rarity).clip(min=1e-6)[:, None]

    in_passage, lengths = _counts(wanted, [one.searchable for one in candidates])
    in_heading, heading_lengths = _counts(wanted, [one.section.heading[:_HEADING_CHARACTERS] for one in candidates])
    in_name, name_lengths = _counts(wanted, [_names(listings[one.key]) for one in candidates])
    above, _ = _counts(wanted, [" ".join(one.section.path[:-1])[-2 * _HEADING_CHARACTERS :] for one in candidates])
    in_body, _ = _counts(wanted, [one.statement for one in candidates])
    held = in_passage.clip(max=1)
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / max(lengths.mean(), 1))
    places = {
        "passage": in_passage / (in_passage + damping),
        "body": in_body.clip(max=1),
        "heading": in_heading.clip(max=1),
        "above": above.clip(max=1),
        "section": sections.best(held),
        "document": documents.best(held),
        "name": in_name.clip(max=1),
    }
    # Within one document a term counts by its rarity there, and the words of its name say little.
    sizes = np.array([min(len(one.passages.spans), _PASSAGES_COUNTED) for one in candidates], np.float32)
    local = (np.log((sizes + 1) / (documents.total(held) + 0.5)) / np.log(sizes + 2)).clip(min=0) / (1 + places["name"])
    local *= uses[0][:, None] / max(uses[0].sum(), 1) ** 0.5

    columns: Columns = {}
    for place, found in places.items():
        columns |= dict(zip((f"{view}.{place}" for view in probe.terms), weights @ found, strict=True))
        columns[f"local.{place}"] = (local * found).sum(axis=0)
    for view in (*probe.terms, "local"):
        scores = columns[f"{view}.passage"]
        columns[f"{view}.passage/all"] = _share(scores, scores.max())
        columns[f"{view}.passage/document"] = _share(scores, documents.best(scores))
        columns[f"{view}.best/all"] = _share(documents.best(scores), scores.max())
        columns[f"{view}.name/all"] = _share(columns[f"{view}.name"], columns[f"{view}.name"].max())
    for view, used in zip(probe.terms, uses > 0, strict=True):
        columns[f"{view}.of_heading"] = used @ places["heading"] / (heading_lengths + 0.5)
    columns["turn.of_name"] = uses[0] @ places["name"] / (name_lengths + 0.5)
    columns["turn.rarest"] = (local * places["body"]).max(axis=0, initial=0)
    columns["turn.missing"] = (weights[0][:, None] * (1 - places["document"])).max(axis=0, initial=0)
    columns["turn.pairs"] = _shared_pairs(probe.query.text, candidates)
    return columns


def _places(probe: Probe, candidates: Sequence[Candidate]) -> Columns:
    """What each passage is like, whatever is asked."""

    def describe(one: Candidate) -> dict[str, float]:
        section, text, size = one.section, one.statement, usual_size(one.section)
        return {
            "size": min(len(text) / size, 2),
            "tiny": len(text) < size / 8,
            "empty": not text,
            "section.size": math.log1p(len(section.text) / size),
            "section.opens": one.span.start == 0,
            "opening": not section.path,
            "depth": min(len(section.path), 4),
            "position": one.number / len(one.passages.spans),
            "passages": math.log(min(len(one.passages.spans), _PASSAGES_COUNTED)),
            "row": bool(table_at(section, one.span.start)),
            "item": bool(introduction(section, one.span.start)),
            "lead_in": is_lead_in(text),
            "sentence": text.endswith((".", "。")),
            "digits": min(sum(map(str.isdigit, text)), 6),
            "foreign": is_chinese(text or section.heading) != probe.chinese,
            "in_focus": one.key in probe.query.focus or not probe.query.focus,
        }

    rows = [describe(one) for one in candidates]
    return {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}


def _after_reply(probe: Probe, candidates: Sequence[Candidate], words: Columns) -> Columns:
    """Where each passage stands to the one that the last reply most likely came from."""
    replies = [letters(reply) for reply in (*probe.query.replies, "", "")[:_REPLIES_TRACED]]
    quoted = np.array([[_quotes(reply, one.text) for one in candidates] for reply in replies], np.float32)
    likely = quoted[0] + 2 * words["reply.body"] + words["history.passage"] + words["question.passage"]
    shown = candidates[int(likely.argmax())]
    sure = max(quoted[0].max(), words["reply.body"].max())
    here = np.array([one.key == shown.key for one in candidates]) * sure
    steps = np.array([one.number - shown.number for one in candidates])
    section_steps = np.array([one.section.index - shown.section.index for one in candidates])
    parents = np.array([-1 if one.section.parent is None else one.section.parent for one in candidates])
    relations = {
        "document": np.ones(len(candidates)),
        "same": steps == 0,
        "next": steps == 1,
        "previous": steps == -1,
        "after": (steps > 0) / (1 + np.abs(steps) / 3),
        "before": (steps < 0) / (1 + np.abs(steps) / 3),
        "section": section_steps == 0,
        "next_section": section_steps == 1,
        "sibling": parents == shown.section.parent,
        "child": parents == shown.section.index,
    }
    columns = {f"shown.{name}": (values * here).astype(np.float32) for name, values in relations.items()}
    return columns | {"quoted": quoted[0], "quoted.earlier": quoted[1:].max(axis=0)}


def _turn(probe: Probe) -> dict[str, float]:
    """What the turn is like, which tells the networks how far to trust the other features."""
    query, asked = probe.query, probe.terms["turn"]
    per_word = _TERMS_A_CHINESE_WORD if probe.chinese else 1
    masses = {view: sum(_rarity(probe, term) for term in used) for view, used in probe.terms.items()}
    return {
        "turn.follows": bool(query.questions),
        "turn.asks": bool(_QUESTION.search(query.text)),
        "turn.prompted": bool(_QUESTION.search(query.last_reply)),
        "turn.chinese": probe.chinese,
        "turn.terms": math.log1p(len(asked) / per_word),
        "turn.unseen": sum(_rarity(probe, term) for term in asked if probe.is_unseen(term)) / max(masses["turn"], 1e-6),
        **{f"{view}.mass": math.log1p(masses[view] / per_word) for view in ("turn", "new", "question")},
    }


def _rarity(probe: Probe, term: str) -> float:
    """The term's inverse document frequency, as a share of the greatest possible."""
    straddles = len(term) == 2 and not term.isascii() and probe.is_unseen(term)
    return probe.idf(term) / max(probe.idf(""), 1) * (_UNSEEN_PAIR if straddles else 1)


def _counts(wanted: Sequence[str], texts: Sequence[str]) -> tuple[Numbers, Numbers]:
    """How often each text has each term, as (terms, texts), and how many terms each text has."""
    rows = {term: row for row, term in enumerate(wanted)}
    counts = np.zeros((len(wanted), len(texts)), np.float32)
    bags = [_bag(text) for text in texts]
    for column, bag in enumerate(bags):
        for term in bag.keys() & rows.keys():
            counts[rows[term], column] = bag[term]
    return counts, np.array([bag.total() for bag in bags], np.float32)


@lru_cache(maxsize=8192)
def _bag(text: str) -> Counter[str]:
    return Counter(terms(text))


def _names(listing: Listing) -> str:
    return " ".join([listing.title[:_HEADING_CHARACTERS], *listing.identity.names, PurePath(listing.name).stem])


def _shared_pairs(question: str, candidates: Sequence[Candidate]) -> Numbers:
    """How many phrases of the question each passage has: neighbouring English words, or three Chinese characters."""
    if is_chinese(question):
        asked = letters(question)
        phrases = {asked[at : at + 3] for at in range(len(asked) - 2)}
    else:
        words = [word for word in map(letters, question.split()) if word]
        telling = [bool(content_terms(word)) for word in words]
        phrases = {words[at] + words[at + 1][:4] for at in range(len(words) - 1) if telling[at] and telling[at + 1]}
    texts = (_letters(one.searchable) for one in candidates)
    return np.log1p(np.array([sum(phrase in text for phrase in phrases) for text in texts], np.float32))


_letters = lru_cache(maxsize=8192)(letters)


def _quotes(reply: str, text: str) -> bool:
    """Whether the reply's letters are in the text, or the middle of the text is in the reply."""
    passage = _letters(text)
    middle = passage[max(len(passage) - _QUOTATION_LETTERS, 0) // 2 :][:_QUOTATION_LETTERS]
    return min(len(reply), len(passage)) >= _QUOTATION_LETTERS // 3 and (middle in reply or reply in passage)


def _share(values: Numbers, best: Numbers | np.float32) -> Numbers:
    share: Numbers = np.divide(values, np.maximum(best, 1e-6))
    return share
