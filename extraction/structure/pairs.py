"""The earlier headings that could be each heading's parent, and features of each such pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from doc2dial.core.blocks import Style
from doc2dial.extraction.structure.chains import NONE, Chains, chains_of
from doc2dial.extraction.structure.columns import Column, Columns, Matrix, at, group_sum, groups, neighbours, shifted
from doc2dial.extraction.structure.features import Description
from doc2dial.extraction.structure.outline import ROOT
from doc2dial.extraction.structure.prominence import reach

_COMPARED = (
    *("size", "bold", "italic", "underlined", "coloured", "capitals", "depth", "family", "left", "indent"),
    *("off_centre", "gap_above", "rest_length", "listed", "listed_indent", "opens_page", "role_gap_above"),
    *("prominence", "band", "darkness", "fill_width", "role_ruled_below", "role_opens_page", "page"),
    *("listed_weight", "role_listed", "ends_question", "capitalised"),
)
_STATED = (
    *("depth", "family", "value", "front_matter", "back_matter", "contents", "usual_name", "page", "repeats"),
    *("ends_colon", "division", "glossary", "opens_page", "resumes", "page_text", "size", "lead_length"),
    *("listed", "under_page_top", "to_earlier"),
)
_OF_DOCUMENT = ("placed", "scanned", "document_legal", "document_han")
_FONT, _COLOUR = map(Style._fields.index, ("font", "colour"))
_RECENT_KINDS = 9
_DEEPEST_NUMBER = 4
_VALUE_OF_ONE = np.log(3.0)  # the feature `value` of a number 1
_NOTHING = -4.0  # stands for every feature of the root


class Pairs(NamedTuple):
    """One row a pair, in order of `children`. Headings count from 0 in reading order, and a parent may be `ROOT`."""

    children: Column
    parents: Column
    features: Matrix


def pairs_of(description: Description, blocks: Sequence[int], odds: Column) -> Pairs:
    """The headings are at `blocks`. `odds` are their log-odds of being headings: a doubtful one is a poor parent."""
    rows, looks = np.array(blocks, np.int64), [description.looks[block] for block in blocks]
    own = {name: description.columns[name][rows] for name in {*_COMPARED, *_STATED}}
    chains, order = chains_of(looks), np.arange(len(rows))
    style, scheme = (description.peers[name][rows] for name in ("style", "scheme"))
    role = groups(zip(style.tolist(), scheme.tolist(), strict=True))
    is_empty = (shifted(rows, 1) == rows + 1) & (own["rest_length"] < 1.5)
    is_lead = is_empty | (shifted(own["value"], 1) == _VALUE_OF_ONE)
    finer = (role, is_empty, own["listed_indent"].round(1), own["opens_page"] * (own["depth"] == 0))
    child, parent, rank = _candidates(groups(zip(*(each.tolist() for each in finer), strict=True)), own, chains)
    ends = reach(own["prominence"], np.ones(len(rows), bool))[1]
    own |= {
        "odds": odds.clip(-3, 4),
        "is_empty": is_empty,
        "role_empty": group_sum(role, is_empty) / group_sum(role),
        "role_count": np.log(group_sum(role)),
        "style_count": np.log(group_sum(style)),
        "chain_count": np.log(group_sum(chains.head)),
        "role_first": np.log1p(np.unique(role, True)[1][role]),
        "order": np.log1p(order),
        "share_governed": (np.where(ends < 0, len(rows), ends) - order) / len(rows),
        "governs_rest": ends < 0,
        "under_top": own["prominence"].max() - own["prominence"],
    }
    stated = np.array([own[name] for name in (*_STATED, *(n for n in own if n not in (*_COMPARED, *_STATED)))]).T
    compared = np.array([own[name] for name in (*_COMPARED, "role_count", "role_first", "role_empty")]).T
    alike = np.array(
        [style, scheme, role, *(groups(look.style[field] for look in looks) for field in (_FONT, _COLOUR)), chains.head]
    ).T
    relations = [
        *_by_numbers([look.number.values if look.number else () for look in looks], chains, child, parent),
        *_by_roles(role, is_lead, child, parent),
        np.log1p(child - parent),
    ]
    of_parent = np.hstack(
        [alike[child] == alike[parent], compared[child] - compared[parent], stated[parent], np.array(relations).T]
    )
    of_parent[parent == ROOT] = _NOTHING
    between = _between(own, style, role, child, parent, rank)
    document = np.tile([description.columns[name][0] for name in _OF_DOCUMENT], (len(child), 1))
    features = np.hstack([of_parent, between, stated[child], document], dtype=np.float32)
    return Pairs(child, parent, np.arcsinh(features))


def _candidates(kinds: Column, own: Columns, chains: Chains) -> tuple[Column, Column, Column]:
    """Rows of a child, a parent, and that parent's place among the child's candidates from the latest back.

    They are the latest heading of each recent kind, the larger ones before those, and what the numbers point to.
    """
    rows: list[tuple[int, int, int]] = []
    latest: dict[int, int] = {}
    larger: list[int] = []
    prominence, prefixes, heads = own["prominence"].tolist(), chains.prefix.tolist(), chains.head.tolist()
    for child, kind in enumerate(kinds.tolist()):
        parents = {*latest.values(), *larger[:_DEEPEST_NUMBER], prefixes[child], heads[child] - 1, ROOT}
        rows += [(child, parent, rank) for rank, parent in enumerate(sorted(parents, reverse=True))]
        latest.pop(kind, None)
        latest[kind] = child
        if len(latest) > _RECENT_KINDS:
            del latest[next(iter(latest))]
        while larger and prominence[larger[-1]] <= prominence[child]:
            larger.pop()
        larger.append(child)
    children, parents, ranks = np.array(rows).T
    return children, parents, ranks


def _by_numbers(values: Sequence[tuple[int, ...]], chains: Chains, child: Column, parent: Column) -> list[Column]:
    """Sequences nest like brackets: when one goes on, the headings since its last member are closed."""
    closed_at, open_headings = np.full(len(values), len(values)), list[int]()
    for heading, before in enumerate(chains.before.tolist()):
        while before != NONE and open_headings and open_headings[-1] >= before:
            closed_at[open_headings.pop()] = heading
        open_headings.append(heading)
    padded = np.array([(*numbers, *[-1] * _DEEPEST_NUMBER)[:_DEEPEST_NUMBER] for numbers in values])
    extends = ((padded[parent] == padded[child]) | (padded[parent] < 0)).all(1) & (padded[parent, 0] >= 0)
    return [
        extends & (padded[child, 1] >= 0),
        chains.prefix[child] == parent,
        np.arcsinh(chains.head[child] - parent),
        np.sign(closed_at[parent] - child),
        np.where(chains.after[parent] == NONE, 0, np.sign(chains.after[parent] - child - 0.5)),
        np.where(chains.after[parent] == NONE, 0, np.sign(chains.after[child] - chains.after[parent])),
    ]


def _by_roles(role: Column, leads: Column, child: Column, parent: Column) -> list[Column]:
    """Over the whole document: how often each of the two roles comes just before the other, and does so as its lead."""
    count, columns = role.max() + 1, []
    steps = role[:-1] * count + role[1:]
    for seen in (np.sort(steps), np.sort(steps[leads[:-1]])):
        for one, other in ((role[parent], role[child]), (role[child], role[parent])):
            wanted = one * count + other
            times = np.searchsorted(seen, wanted, "right") - np.searchsorted(seen, wanted)
            columns.append(times / (np.bincount(role)[one] + 1))
    following = neighbours(role)[1]
    return [*columns, following[parent] > child, np.log1p(abs(at(following, parent) - parent))]


def _between(own: Columns, style: Column, role: Column, child: Column, parent: Column, rank: Column) -> Matrix:
    """What the candidates between each parent and its child are like."""

    def most(values: Column) -> Column:
        table = np.full((child[-1] + 1, rank.max() + 2), _NOTHING)
        table[child, rank + 1] = values
        found: Column = np.maximum.accumulate(table, axis=1)[child, rank]
        return found

    prominence, odds, is_root = own["prominence"], own["odds"], parent == ROOT
    over_child = prominence[parent] - prominence[child]
    previous_style, previous_role = (neighbours(group)[0][child] for group in (style, role))
    columns = [
        rank,
        is_root,
        most(over_child),
        most(np.where(own["role_count"][parent] > 0, over_child, _NOTHING)),
        np.where(is_root, _NOTHING, most(prominence[parent]) - prominence[parent]),
        np.where(is_root, _NOTHING, most(own["size"][parent]) - own["size"][parent]),
        most(np.where(over_child > 0.05, odds[parent], _NOTHING)),
        most(np.where(over_child > 0.05, own["role_count"][parent], _NOTHING)),
        most(own["division"][parent]),
        most(own["is_empty"][parent] & (role[parent] != role[child])),
        most(np.where(own["depth"][parent] > 0, own["family"][child] - own["family"][parent], _NOTHING)),
        most(np.where(own["listed"][parent], own["listed_indent"][child] - own["listed_indent"][parent], _NOTHING)),
        np.sign(previous_style - parent),
        np.sign(previous_role - parent),
        neighbours(style)[1][parent] < child,
    ]
    return np.array(columns, np.float32).T
