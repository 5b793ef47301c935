"""Features from each block's words, and from whether the table of contents lists them."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from doc2dial.core.blocks import Block, Kind
from doc2dial.core.numbering import number_of
from doc2dial.core.text import letters, width
from doc2dial.extraction.structure.columns import Columns, group_sum, groups
from doc2dial.extraction.structure.looks import Look

_NAMES = {
    "contents": "contents|tableofcontents|目录|目次|目錄|条款目录|index",
    "front_matter": "abstract|摘要|foreword|preface|前言|引言|阅读指[引南]"
    "|executivesummary|listof(?:figures|tables)|revisionhistory",
    "back_matter": "references?|bibliography|acknowledge?ments?|参考文献|致谢|appendi(?:x|ces)|附录|glossary",
    "usual_name": "introduction|conclusions?|background|overview|summary|definitions|recitals|preamble"
    "|概述|简介|总则|释义",
    "label": r"(?:notes?|tips?|warning|caution|examples?|keywords|by|name|title|date|注意?|说明|提示|关键词|proof)\d*",
}
_NAME = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items()))
_LEAD_CUES = {
    "verb": re.compile(
        r"\b(?:shall|will|is|are|may|must|means|has|have|was|can|agrees?|we|you)\b|应当|可以|是指|不得|[了将]"
    ),
    "comma": re.compile("[,，]"),
    "quoted": re.compile('^["“【‘]'),
    "symbols": re.compile(r"[=<>{}_@#$|\\\[\]]|://"),
    "lower_start": re.compile("^[a-z]"),
    "bracket_end": re.compile("[)）]$"),
    "han": re.compile("[\u3400-\u9fff]"),
}
_DEFINES = re.compile(r"""[\s"”:：\-–]*(?:shall mean|means?\b|refers? to|shall have the meaning|is defined|是?指)""")
_LEGAL = re.compile(r"shall|Agreement|[Ii]nsured|Policy|hereby|保险|应当|本合同|规定")
_ENDINGS = {"period": ".。", "colon": ":：", "semicolon": ";；,，、", "question": "?？!！", "digit": "0123456789"}
_WORD = re.compile(r"[A-Za-z][a-z’']{3,}|[A-Z]{2,}")
_DIGIT = re.compile(r"\d")
_ENTRY_END = re.compile(r"(?:[.·…．_-] ?){3,}\s*[\divxIVX]{0,4}\s*$")
_PAGE = re.compile(r"[\s.·…．_|-]*(?:\d{1,4}|\b[ivx]{1,5})?\s*$")
_LONGEST_ENTRY = 300
_SAMPLE = 300


def text_features(blocks: Sequence[Block], looks: Sequence[Look]) -> Columns:
    rows = [_of_block(block.text, look) for block, look in zip(blocks, looks, strict=True)]
    columns = dict(zip(rows[0], np.array([list(row.values()) for row in rows], np.float32).T, strict=True))
    leads = [letters(look.lead) for look in looks]
    names = np.array([match.lastgroup if (match := _NAME.fullmatch(lead)) else "" for lead in leads])
    columns |= {name: names == name for name in _NAMES}
    same = groups(leads)
    columns["repeats"] = np.log(group_sum(same))
    columns["repeated_later"] = np.isin(np.arange(len(same)), len(same) - 1 - np.unique(same[::-1], True)[1]) == 0
    return columns | _contents(blocks, looks, leads)


def _of_block(text: str, look: Look) -> dict[str, float]:
    lead, after = look.lead, text[look.end : look.end + 3].strip()[:1]
    words = _WORD.findall(lead)
    return {
        "length": math.log1p(width(text)),
        "lead_length": math.log1p(width(lead)),
        "rest_length": math.log1p(len(text) - look.end),
        "style_length": math.log1p(look.style_end - look.start),
        "stop_length": math.log1p(max(look.stop - look.start, 0)),
        "style_changes": look.style_end < len(text),
        "style_ends_at_stop": look.style_end < len(text) and abs(look.style_end - look.stop) < 4,
        "capitalised": sum(word[0].isupper() for word in words) / len(words) if words else -1,
        "capitals": lead.isupper(),
        "rest_capitals": text[look.end : look.end + 40].isupper(),
        "digits": len(_DIGIT.findall(lead)) / (len(lead) + 1),
        "number_spaced": look.start > 0 and text[look.start - 1].isspace(),
        "defines": bool(_DEFINES.match(text, look.end) or "means" in lead),
        "legal": bool(_LEGAL.search(text, 0, _SAMPLE)),
        "leader": bool(_ENTRY_END.search(text[-20:])),
        "after_word": after.isalnum(),
        **{f"after_{name}": after != "" and after in _ENDINGS[name] for name in ("period", "colon")},
        **{f"ends_{name}": text[-1] in marks for name, marks in _ENDINGS.items()},
        **{name: bool(cue.search(lead)) for name, cue in _LEAD_CUES.items()},
    }


def _contents(blocks: Sequence[Block], looks: Sequence[Look], leads: Sequence[str]) -> Columns:
    """Whether the table of contents lists each block, and how far its entry is indented."""
    indents: dict[str, float] = {}
    depths: Counter[int] = Counter()
    for block, look in zip(blocks, looks, strict=True):
        if block.kind is Kind.CONTENTS_ENTRY or _ENTRY_END.search(block.text[-20:]):
            for line in block.text.split("\n"):
                entry = _PAGE.sub("", line[:_LONGEST_ENTRY], count=1)
                number = number_of(entry)
                depths[len(number.values) if number else 0] += 1
                for key in filter(None, (letters(entry), letters(entry[number.end if number else 0 :]))):
                    indents.setdefault(key, look.first_line.left)
    wholes = [letters(block.text[:_LONGEST_ENTRY]) if indents else "" for block in blocks]
    found = [indents.get(whole, indents.get(lead, -1.0)) for whole, lead in zip(wholes, leads, strict=True)]
    listed = np.array(found) >= 0
    return {
        "contents_size": np.full(len(blocks), math.log1p(depths.total())),
        "contents_deeper": np.array([len(look.number.values) if look.number else 0 for look in looks])
        - max(depths, default=0),
        "listed": listed,
        "listed_whole": np.array([whole in indents for whole in wholes]),
        "listed_indent": np.where(listed, (np.array(found) - min(indents.values(), default=0)) / 20, -1).clip(-1, 5),
    }
