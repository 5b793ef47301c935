"""Each block's typography, place, number and wording, measured against the rest of its document."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from doc2dial.core.blocks import Block, Kind, Page, Style
from doc2dial.core.numbering import FAMILIES
from doc2dial.core.text import letters
from doc2dial.extraction.structure.chains import Chains, chains_of
from doc2dial.extraction.structure.columns import (
    Column,
    Columns,
    at,
    distance,
    group_mean,
    group_sum,
    groups,
    nearest,
    shifted,
)
from doc2dial.extraction.structure.echoes import echo_features
from doc2dial.extraction.structure.looks import Look, looks_of
from doc2dial.extraction.structure.prominence import brightness, graphics_features, prominence_features
from doc2dial.extraction.structure.text_features import text_features

_KINDS = (Kind.TABLE, Kind.FIGURE, Kind.CAPTION, Kind.FOOTNOTE, Kind.SIDEBAR, Kind.SECTION_TITLE)
_FAMILY_SETS = {
    "division": ("appendix", "附录", "part", "部分", "chapter", "章", "节"),
    "named": ("article", "section"),
    "han_article": ("条",),
    "han_number": ("一、",),
    "han_bracket": ("(一)",),
    "dotted": ("1.1", "A.1"),
    "whole": ("1.", "1"),
    "bracket": ("1)", "(1)", "①"),
    "capital": ("I.", "A.", "(I)", "(A)"),
    "letter": ("(i)", "(a)", "i.", "a."),
    "figure": ("figure",),
    "bullet": ("bullet",),
}
_OF_NEIGHBOURS = ("length", "size", "bold", "is_body", "family", "depth", "ends_period", "ends_colon", "table", "entry")
_OF_GROUPS = ("length", "lead_length", "ends_period", "titled", "next_length", "gap_above", "listed", "repeats")
_OF_ROLES = ("opens_page", "ends_colon", "ruled_below", "over_next", "text_governed", "gap_over_below")
_MEDIUM = re.compile(r"(?i)medium|-m[de]d?$|simhei|黑体")
_LIGHT = re.compile(r"(?i)(?<!song-)light|thin|-lt$")
_SHORT = np.log(70)
_FARTHEST = 6.0


class Description(NamedTuple):
    """`peers` holds ways of grouping blocks that are alike, each as a group number for each block."""

    blocks: tuple[Block, ...]
    pages: tuple[Page, ...]
    looks: list[Look]
    chains: Chains
    columns: Columns
    peers: Columns


def describe(blocks: tuple[Block, ...], pages: tuple[Page, ...]) -> Description:
    looks = looks_of(blocks)
    chains = chains_of(looks)
    leads = [letters(look.lead) for look in looks]
    usage: Counter[Style] = Counter()
    for block in blocks:
        for run in block.runs if block.kind is not Kind.TABLE else ():
            usage[run.style] += run.end - run.start
    body = max(usage, key=usage.__getitem__, default=Style())
    kinds = np.array([block.kind.value for block in blocks])
    columns = text_features(blocks, looks, leads) | {kind.value: kinds == kind.value for kind in _KINDS}
    em = max(body.size, 1)
    columns |= _typography(looks, usage, body) | _place(blocks, pages, looks, em) | graphics_features(blocks, looks, em)
    columns |= echo_features(blocks, looks, leads, columns) | _numbering(looks, chains)
    columns |= _context(columns)
    peers = _peers(looks, chains, columns)
    columns |= prominence_features(leads, columns, peers["style"])
    for name, group in peers.items():
        columns[f"{name}_count"] = np.log(group_sum(group))
        columns[f"{name}_spread"] = np.sqrt(group_mean(group, (columns["at"] - group_mean(group, columns["at"])) ** 2))
        columns |= {f"{name}_{column}": group_mean(group, columns[column]) for column in _OF_GROUPS}
    columns |= {f"role_{column}": group_mean(peers["role"], columns[column]) for column in _OF_ROLES}
    return Description(blocks, pages, looks, chains, columns, peers)


def _typography(looks: Sequence[Look], usage: Counter[Style], body: Style) -> Columns:
    styles = [look.style for look in looks]
    size = 4 * np.log(np.array([style.size for style in styles]).clip(1) / max(body.size, 1))
    same = groups(styles)
    return {
        "size": size.clip(-3, _FARTHEST),
        "size_rank": np.log1p(len(size) - np.searchsorted(np.sort(size), size + 0.1)),
        "bold": np.array([_weight(style) for style in styles]) - _weight(body),
        "italic": np.array([style.italic for style in styles]),
        "underlined": np.array([style.underline for style in styles]),
        "coloured": np.array([style.colour != body.colour for style in styles]),
        "brightness": brightness(np.array([style.colour for style in styles])),
        "other_font": np.array([style.font != body.font for style in styles]),
        "is_body": np.array([style == body for style in styles]),
        "number_bold": np.array([look.number_style.bold for look in looks]),
        "number_is_body": np.array([look.number_style == body for look in looks]),
        "rest_bold": np.array([look.last_style.bold for look in looks]),
        "rest_is_body": np.array([look.last_style == body for look in looks]),
        "style_usage": np.log([(usage[style] + 1) / (usage.total() + 1) for style in styles]) / 2,
        "styled_as_previous": shifted(same, -1) == same,
        "styled_as_next": shifted(same, 1) == same,
        "styles": np.full(len(looks), np.log1p(len({style._replace(size=0) for style in usage}))),
    }


@lru_cache(maxsize=4096)
def _weight(style: Style) -> float:
    """1 for bold and 0 for regular type, and between or below these as the font's name says."""
    return 1.0 if style.bold else 0.6 if _MEDIUM.search(style.font) else -0.3 if _LIGHT.search(style.font) else 0.0


def _place(blocks: Sequence[Block], pages: Sequence[Page], looks: Sequence[Look], em: float) -> Columns:
    """Distances are in ems of the body. All is zero in formats without pages."""
    page = np.array([block.page for block in blocks])
    sheets = np.array(pages or [Page(1, 1)], float)
    width, height, scanned = sheets[np.minimum(page, len(sheets)) - 1].T
    width, height = width.clip(1), height.clip(1)
    first, last, box = np.array([(*look.first_line, *look.last_line, *look.box) for look in looks]).T.reshape(3, 5, -1)
    lines = np.array([look.lines for look in looks])
    column = groups(zip(page % 2, box[1] > 0.47 * width, strict=True))
    margin, edge = np.zeros((2, len(blocks)))
    for rows in (column == number for number in range(column.max() + 1)):
        margin[rows], edge[rows] = np.sort(box[1, rows])[rows.sum() // 10], np.sort(box[3, rows])[rows.sum() * 9 // 10]
    follows = (shifted(last[0], -1) == first[0]) & (first[2] > shifted(last[2], -1))
    gap = np.where(follows, ((first[2] - shifted(last[4], -1)) / em).clip(-1, _FARTHEST), -2)
    beside = (shifted(first[0], 1) == first[0]) & (abs(shifted(first[2], 1) - first[2]) < em)

    def ems(points: Column) -> Column:
        return np.arcsinh(points / em)

    return {
        "placed": lines > 0,
        "scanned": scanned,
        "page": np.log(page),
        "at": np.arange(len(blocks)) / len(blocks),
        "from_start": np.log1p(np.arange(len(blocks)).clip(0, 60)),
        "lines": np.log1p(lines),
        "left": first[1] / width,
        "top": first[2] / height,
        "width": (box[3] - box[1]) / width,
        "indent": ems(first[1] - margin),
        "first_indent": ems(first[1] - box[1]),
        "short_of_edge": ems(edge - first[3]),
        "off_centre": ems(abs(first[1] + first[3] - width) / 2),
        "off_next_centre": ems(abs(first[1] + first[3] - shifted(box[1] + box[3], 1, 0)) / 2),
        "right_of_next": ems(first[1] - shifted(box[1], 1, 0)),
        "right_of_previous": ems(first[1] - shifted(box[1], -1, 0)),
        "previous_short": shifted(ems(edge - last[3]), -1),
        "gap_above": gap,
        "gap_below": shifted(gap, 1),
        "gap_over_usual": np.where(follows, gap - (np.median(gap[follows]) if follows.any() else 0), -2),
        "gap_over_below": gap - shifted(gap, 1),
        "opens_page": shifted(page, -1) != page,
        "beside_next": beside & (lines > 0),
        "beside_previous": shifted(beside & (lines > 0), -1, 0),
        "page_blocks": np.log(group_sum(page)) * (lines > 0),
    }


def _numbering(looks: Sequence[Look], chains: Chains) -> Columns:
    numbers = [look.number for look in looks]
    family = np.array([FAMILIES.index(number.family) if number else -1 for number in numbers])
    schemes = groups(number.scheme if number else None for number in numbers)
    value = np.array([number.values[-1] if number and number.values else -1 for number in numbers])
    children = np.bincount(chains.prefix + 1, minlength=len(looks) + 1)[1:]
    heads = chains.head == np.arange(len(looks))
    return {
        "family": (family + 1) / 10,
        "depth": np.array([len(number.values) if number else 0 for number in numbers]),
        "value": np.log(value + 2.0),
        "chain_start": np.log(value[chains.head] + 2.0),
        "to_before": distance(chains.before),
        "to_after": distance(chains.after),
        "to_prefix": distance(chains.prefix),
        "children": np.log1p(children),
        "chain_step": group_mean(chains.head, distance(chains.before).clip(0)),
        "chains_of_scheme": np.log1p(group_sum(schemes, heads & (value >= 0))),
        "numbered_share": np.full(len(looks), np.mean(value >= 0)),
        **{name: np.isin(family, [*map(FAMILIES.index, members)]) for name, members in _FAMILY_SETS.items()},
    }


def _context(columns: Columns) -> Columns:
    length, size = columns["length"], columns["size"]
    plain = columns["verb"] + columns["defines"] + columns["lower_start"] + columns["ends_semicolon"] == 0
    before_contents = nearest(columns["contents"])[0]
    around = {
        f"{side}_{name}": shifted(columns[name], by)
        for name in _OF_NEIGHBOURS
        for side, by in (("previous", -1), ("next", 1))
    }
    return around | {
        "titled": (columns["lead_length"] < _SHORT) & (columns["lead_length"] > 0) & plain,
        "larger_than_previous": size - around["previous_size"],
        "larger_than_next": size - around["next_size"],
        "length_before": sum(shifted(length, -by, 0) for by in (2, 3, 4)) / np.float32(3),
        "to_prose": distance(nearest(length > _SHORT + 0.7)[1]),
        "to_contents": distance(before_contents),
        "on_contents_page": at(columns["page"], before_contents) == columns["page"],
        "page_entries": group_mean(groups(columns["page"].tolist()), columns["entry"]),
        "document_legal": np.full(len(length), columns["legal"].mean()),
        "document_han": np.full(len(length), columns["han"].mean()),
        "document_has_abstract": np.full(len(length), columns["front_matter"][:30].any()),
    }


def _peers(looks: Sequence[Look], chains: Chains, columns: Columns) -> Columns:
    """Groups of blocks that are alike. A scan's sizes are estimates, so they are rounded more."""
    sizes = np.where(columns["scanned"] > 0, np.round(columns["size"]), np.round(columns["size"] * 10)).tolist()
    faces = ((look.style.font, *look.style[2:]) for look in looks)
    style = groups(zip(faces, sizes, (columns["band"] & (columns["rest_length"] < 1.5)).tolist(), strict=True)).tolist()
    scheme = groups(look.number.scheme if look.number else None for look in looks).tolist()
    shape = (
        columns["capitals"] + 2 * (columns["rest_length"] > 1.5) + 4 * (columns["entry"] | columns["table"])
    ).tolist()
    return {
        "style": groups(zip(style, columns["capitals"].tolist(), strict=True)),
        "scheme": groups(zip(scheme, columns["entry"].tolist(), strict=True)),
        "role": groups(zip(style, scheme, shape, columns["titled"].tolist(), strict=True)),
        "chain": chains.head,
    }
