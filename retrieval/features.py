"""The cheap evidence for each section of the candidate documents: words, meaning, the tree and the conversation."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from doc2dial.retrieval.probe import VIEWS, Probe
from doc2dial.retrieval.profile import Numbers, Profile
from doc2dial.retrieval.wording import content_terms, wording

Columns = dict[str, Numbers | float]
_ASKED, _FORMAL = VIEWS.index("asked"), VIEWS.index("formal")
_SATURATION, _LENGTH_WEIGHT, _HEADING_WEIGHT = 1.2, 0.6, 2
_VECTORS = ("asked", "turn", "formal", "followed", "reply")
_SHORTEST_QUOTATION = 6
_QUESTION = re.compile(r"[?？吗呢]\W*$")
# These are also given as a share of the best in the document, and of the best among all candidates.
_WITHIN_DOCUMENT = (*(f"{view}.passage" for view in VIEWS), "local.passage", "local.sentence", "soft.passage")
_ACROSS_DOCUMENTS = (
    *(f"{view}.{place}" for view in VIEWS for place in ("passage", "sentence", "document", "best")),
    *("soft.passage", "soft.sentence", "soft.document", "named", "named_before"),
)
# Cosines are given as their distance from the best.
_COSINES = ("library.cosine", *(f"{name}.cosine.{place}" for name in _VECTORS for place in ("sentence", "heading")))


@dataclass(frozen=True)
class Features:
    """A row for each section of each profile. `sentences` scores every sentence, a profile at a time."""

    names: tuple[str, ...]
    values: Numbers
    places: list[tuple[int, int]]  # positions among the profiles, and among that profile's sections
    sentences: list[Numbers]

    def of(self, rows: Sequence[int] | slice = slice(None)) -> dict[str, Numbers]:
        return dict(zip(self.names, self.values[rows].T, strict=True))


def features_of(probe: Probe, profiles: Sequence[Profile]) -> Features:
    parts, sentence_scores = zip(*(_of_profile(probe, profile) for profile in profiles), strict=True)
    places = [(number, row) for number, profile in enumerate(profiles) for row in range(len(profile.sections))]
    columns: Columns = dict(zip(parts[0], np.hstack([_stacked(part) for part in parts]), strict=True))
    columns |= {f"{name}/all": _share(np.asarray(columns[name])) for name in _ACROSS_DOCUMENTS}
    columns |= {f"{name}-all": columns[name] - float(np.max(columns[name])) for name in _COSINES}
    for name in [name for name in columns if name.startswith("shown.")]:
        columns[name] = columns[name] * np.asarray(columns["reply.best/all"]) ** 4
    columns |= _of_turn(probe)
    return Features(tuple(columns), _stacked(columns).T, places, list(sentence_scores))


def _of_profile(probe: Probe, profile: Profile) -> tuple[Columns, Numbers]:
    columns, by_words = _words(probe, profile)
    meanings, by_meaning = _meaning(probe, profile)
    sentence_scores = by_words + by_meaning
    columns |= meanings | _topics(probe, profile) | _tree(probe, profile) | _shown(probe, profile, columns)
    shaped = np.max([profile.shaped(shape) for shape in probe.shapes] or [np.zeros_like(by_words)], axis=0)
    columns["shape"] = _by_section(profile, shaped)
    columns["shape.sentence"] = _by_section(profile, shaped * _share(sentence_scores))
    columns |= {f"{name}/document": _share(np.asarray(columns[name])) for name in _WITHIN_DOCUMENT}
    return columns, sentence_scores * (1 + shaped / 4)


def _words(probe: Probe, profile: Profile) -> tuple[Columns, Numbers]:
    """The share of each view's weight that a heading, passage, sentence, title or whole document holds."""
    present, counts = profile.counts(probe.terms)
    in_sentence, in_heading, in_title = profile.split(counts)
    in_passage = np.add.reduceat(in_sentence, profile.first_sentences, axis=1)
    in_passage += _HEADING_WEIGHT * in_heading[:, profile.section_of_passage]
    lengths = np.add.reduceat(profile.lengths[: len(profile.sentences)], profile.first_sentences).astype(np.float32)
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / max(lengths.mean(), 1))
    # Within one document a term counts by its rarity there, and the words of the title say nothing.
    local = np.log((len(lengths) + 1) / (np.count_nonzero(in_passage, axis=1) + 0.5)) / math.log(len(lengths) + 2)
    local *= probe.uses[_ASKED, present] / (1 + in_title.clip(max=1)) / max(probe.uses[_ASKED].sum(), 1)
    weights = np.vstack([probe.weights[:, present], local.astype(np.float32)])
    headed = in_heading.clip(max=1)
    by_sentence = weights @ np.maximum(in_sentence.clip(max=1), headed[:, profile.section_of_sentence])
    passage = np.maximum.reduceat(weights @ (in_passage / (in_passage + damping)), profile.first_passages, axis=1)
    total = counts.sum(axis=1)
    uses = np.vstack([probe.uses[:, present] > 0, local > 0]).astype(np.float32)
    places = {
        "heading": weights @ headed,
        "of_heading": uses @ headed / (profile.heading_terms + 0.5),
        "above": weights @ _inherited(profile, headed),
        "passage": passage,
        "sentence": _by_section(profile, by_sentence),
        "section": weights @ np.maximum.reduceat(in_passage, profile.first_passages, axis=1).clip(max=1),
        "title": weights @ in_title.clip(max=1),
        "document": weights @ (total / (total + 1 + len(lengths) / 20)),
        "best": passage.max(axis=1),
    }
    columns: Columns = {
        f"{view}.{place}": values[row] for row, view in enumerate((*VIEWS, "local")) for place, values in places.items()
    }
    columns["asked.of_title"] = uses[_ASKED] @ in_title.clip(max=1) / (len(content_terms(profile.document.title)) + 0.5)
    columns["asked.present"] = weights[_ASKED].sum()
    return columns, by_sentence[_ASKED] + by_sentence[-1] + by_sentence[_FORMAL]


def _meaning(probe: Probe, profile: Profile) -> tuple[Columns, Numbers]:
    """Each asking word against the nearest word of a place, and whole texts against each other."""
    near = profile.likeness(probe.directions).clip(min=0) ** 2
    in_sentence, in_heading, _ = profile.split(near)
    in_sentence = np.maximum(in_sentence, in_heading[:, profile.section_of_sentence])
    in_passage = np.maximum.reduceat(in_sentence, profile.first_sentences, axis=1)
    weights = probe.emphasis / max(probe.emphasis.sum(), 1e-6)
    best, usual = in_passage.max(axis=1), in_passage.mean(axis=1)
    telling = weights * (best - usual)
    columns: Columns = {
        "soft.heading": weights @ in_heading,
        "soft.passage": np.maximum.reduceat(weights @ in_passage, profile.first_passages),
        "soft.sentence": _by_section(profile, weights @ in_sentence),
        "soft.telling": _by_section(profile, telling @ (in_sentence - usual[:, None])) / max(telling.sum(), 0.05),
        "soft.document": weights @ best,
        "soft.missing": np.max(weights * (1 - best)),
        "soft.least": best.min(),
        "library.cosine": np.maximum.reduceat(profile.passage_vectors @ probe.library_vector, profile.first_passages),
    }
    to_sentence, to_heading, to_title = profile.split(probe.vectors @ profile.vectors.T)
    for row, name in enumerate(_VECTORS):
        columns[f"{name}.cosine.sentence"] = _by_section(profile, to_sentence[row])
        columns[f"{name}.cosine.heading"], columns[f"{name}.cosine.title"] = to_heading[row], to_title[row]
    return columns, weights @ in_sentence + to_sentence[0]


def _topics(probe: Probe, profile: Profile) -> Columns:
    """The formal wording of the turn's topics, by its rarity in the document; and the facts that it may ask for."""
    count = len(profile.sections)
    mentions = np.array([profile.mentions(topic) for topic in probe.topics] or np.zeros((1, 2, count)), np.float32)
    held = mentions.clip(max=1)
    rare = held * np.log((count + 1) / (held.sum(axis=2, keepdims=True) + 0.5)) / math.log(count + 2)
    stated = np.zeros(count, np.float32)
    for fact in profile.document.facts:
        if 0 <= (row := fact.section - profile.sections[0].index) < count:
            stated[row] = max(stated[row], probe.query.relations.get(fact.relation, 0))
    either = rare.max(axis=1).sum(axis=0)
    return {
        "topic.heading": rare[:, 0].max(axis=0),
        "topic.headings": rare[:, 0].sum(axis=0),
        "topic.above": _inherited(profile, rare[:, 0]).max(axis=0),
        "topic.body": rare[:, 1].max(axis=0),
        "topic.bodies": np.log1p((rare[:, 1] * np.sqrt(mentions[:, 1])).sum(axis=0)),
        "topic.share": held.max(axis=1).mean(axis=0),
        "topic/document": _share(either),
        "topic.present": held.max(axis=(1, 2)).mean(),
        "topic.headed": held[:, 0].max(),
        "fact": stated,
    }


def _tree(probe: Probe, profile: Profile) -> Columns:
    sections, query = profile.sections, probe.query
    texts = ["" if section.text == profile.document.title else section.text for section in sections]
    sizes = np.array([len(text) for text in texts], np.float32) * (3 if profile.chinese else 1)
    depths = np.array([len(section.path) for section in sections], np.float32)
    rows = np.arange(len(sections))
    return {
        "size": np.log1p(sizes) / 8,
        "empty": (sizes == 0).astype(np.float32),
        "opening": (depths == 0).astype(np.float32),
        "depth": depths.clip(max=4) / 4,
        "position": (rows / len(rows)).astype(np.float32),
        "has_children": np.isin(rows, profile.parents).astype(np.float32),
        "untitled": (profile.heading_terms == 0).astype(np.float32),
        "glossary": profile.in_glossary,
        "schema": float(profile.document.schema is not None),
        "sections": math.log(len(rows)) / 5,
        "foreign": float(profile.chinese != probe.chinese),
        "named": min(query.named.get(profile.key, 0), 3),
        "named_before": min(query.named_before.get(profile.key, 0), 3),
        "in_focus": float(profile.key in query.focus),
    }


def _shown(probe: Probe, profile: Profile, words: Columns) -> Columns:
    """Where each section stands to the one that the last reply most likely came from."""
    replies = probe.query.replies
    quoted = [profile.quoting(reply if len(reply) >= _SHORTEST_QUOTATION else "") for reply in (*replies[:4], "", "")]
    likely = np.asarray(2 * quoted[0] + words["reply.passage"] + words["reply.sentence"] + words["history.passage"] / 2)
    shown, parents = int(likely.argmax()), profile.parents
    steps = np.arange(len(parents)) - shown
    relations = {
        "shown.same": steps == 0,
        "shown.next": steps == 1,
        "shown.previous": steps == -1,
        "shown.after": (steps > 0) / (1 + np.abs(steps) / 3),
        "shown.before": (steps < 0) / (1 + np.abs(steps) / 3),
        "shown.sibling": (parents == parents[shown]) & (parents >= 0),
        "shown.child": parents == shown,
        "shown.parent": steps == parents[shown] - shown,
        "shown.citing": profile.citing(shown),
        "quoted": quoted[0],
        "quoted.earlier": np.max(quoted[1:], axis=0),
    }
    columns: Columns = {name: values.astype(np.float32) for name, values in relations.items()}
    return columns | {"quoted.document": float(np.max(quoted))}


def _of_turn(probe: Probe) -> Columns:
    query = probe.query
    return {
        "turn.follows": float(bool(query.questions)),
        "turn.asks": float(bool(_QUESTION.search(query.turn))),
        "turn.prompted": float(bool(_QUESTION.search(query.reply()))),
        "turn.terms": math.log1p(len(content_terms(query.asked)) / (2.5 if probe.chinese else 1)) / 3,
        "turn.unseen": probe.weights[_ASKED] @ probe.unseen.astype(np.float32),
        "turn.topics": math.log1p(len(probe.topics)),
        **{f"turn.shape.{shape.name}": float(shape in probe.shapes) for shape in wording().shapes},
        "turn.names": float(query.asked != query.turn),
        "turn.focused": float(bool(query.focus)),
        "turn.relation": max(query.relations.values(), default=0),
        **{
            f"{view}.mass": math.log1p(probe.masses[row] / (2.5 if probe.chinese else 1))
            for row, view in enumerate(VIEWS)
        },
    }


def _inherited(profile: Profile, by_section: Numbers) -> Numbers:
    """The greater of the values of each section's parent and grandparent."""
    padded = np.pad(by_section, ((0, 0), (0, 1)))
    parents = np.append(profile.parents, -1)
    inherited: Numbers = np.maximum(padded[:, parents], padded[:, parents[parents]])[:, :-1]
    return inherited


def _by_section(profile: Profile, by_sentence: Numbers) -> Numbers:
    best: Numbers = np.maximum.reduceat(by_sentence, profile.section_starts, axis=-1)
    return best


def _share(values: Numbers) -> Numbers:
    share: Numbers = values / max(values.max(), 1e-6)
    return share


def _stacked(columns: Columns) -> Numbers:
    """(columns, sections), with a single value repeated for every section."""
    stacked = np.empty((len(columns), np.size(columns["size"])), np.float32)
    for row, values in enumerate(columns.values()):
        stacked[row] = values
    return stacked
