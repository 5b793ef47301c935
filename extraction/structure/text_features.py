"""Features from each block's own words."""

import math
import re
from collections.abc import Sequence

import numpy as np

from doc2dial.core.blocks import Block
from doc2dial.core.text import width
from doc2dial.extraction.structure.columns import Columns
from doc2dial.extraction.structure.looks import Look

_NAMES = {
    "contents": "contents|tableofcontents|目录|目次|目錄|条款目录|index",
    "front_matter": "abstract|摘要|foreword|preface|前言|引言|阅读指[引南]"
    "|executivesummary|listof(?:figures|tables)|revisionhistory",
    "back_matter": "references?|bibliography|acknowledge?ments?|参考文献|致谢|appendi(?:x|ces)|附录|glossary",
    "usual_name": "introduction|conclusions?|background|overview|summary|definitions|recitals|preamble"
    "|概述|简介|总则|释义",
    "label": r"(?:(?:please)?notes?|tips?|warning|caution|important|examples?|keywords"
    r"|by|name|title|date|注意?|说明|提示|关键词|proof)\d*",
}
_NAME = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items()))
_LEAD_CUES = {
    "verb": re.compile(
        r"\b(?:shall|will|is|are|may|must|means|has|have|was|can|agrees?|we|you)\b|应当|可以|是指|不得|[了将]"
    ),
    "comma": re.compile("[,，]"),
    "symbols": re.compile(r"[=<>{}_@#$|\\\[\]]|://"),
    "lower_start": re.compile("^[a-z]"),
    "han": re.compile("[\u3400-\u9fff]"),
}
_DEFINES = re.compile(r"""[\s"”:：\-–]*(?:shall mean|means?\b|refers? to|shall have the meaning|is defined|是?指)""")
_LEGAL = re.compile(r"shall|Agreement|[Ii]nsured|Policy|hereby|保险|应当|本合同|规定")
_ENDINGS = {"period": ".。", "colon": ":：", "semicolon": ";；,，、", "question": "?？!！", "digit": "0123456789"}
_WORD = re.compile(r"[A-Za-z][a-z’']{3,}|[A-Z]{2,}")
_DIGIT = re.compile(r"\d")
_ENTRY_END = re.compile(r"(?:[.·…．_-] ?){3,}\s*[\divxIVX]{0,4}\s*$")
_GLOSSARY = re.compile("definition|definedterms|glossary|meaning|interpretation|wordsmean|keyterms|释义|定义")
_CONTINUED = re.compile(r"(?i)\b(?:continued|cont['’]?d|cont)\b\W*$|[(（]续[)）]$")
_MEANING = re.compile(r"(?:[Mm]eans|This means|Refers|Shall mean|The|An?|Any\w*|[a-z]+)\b|是?指")
_LONGEST_NAME = 45
_SAMPLE = 300


def text_features(blocks: Sequence[Block], looks: Sequence[Look], leads: Sequence[str]) -> Columns:
    """`leads` are the letters of each block's lead phrase."""
    rows = [_of_block(block.text, look) for block, look in zip(blocks, looks, strict=True)]
    columns = dict(zip(rows[0], np.array([list(row.values()) for row in rows], np.float32).T, strict=True))
    names = np.array([match.lastgroup if (match := _NAME.fullmatch(lead)) else "" for lead in leads])
    columns |= {name: names == name for name in _NAMES}
    short = [lead if len(lead) < _LONGEST_NAME else "" for lead in leads]
    columns["glossary"] = np.array([bool(_GLOSSARY.search(lead)) for lead in short])
    return columns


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
        "digits": len(_DIGIT.findall(lead)) / (len(lead) + 1),
        "number_spaced": look.start > 0 and text[look.start - 1].isspace(),
        "defines": bool(_DEFINES.match(text, look.end) or "means" in lead),
        "legal": bool(_LEGAL.search(text, 0, _SAMPLE)),
        "leader": bool(_ENTRY_END.search(text[-20:])),
        "continued": bool(_CONTINUED.search(text[-16:])),
        "opens_as_meaning": bool(_MEANING.match(text)),
        **{f"after_{name}": after != "" and after in _ENDINGS[name] for name in ("period", "colon")},
        **{f"ends_{name}": text[-1] in marks for name, marks in _ENDINGS.items()},
        **{name: bool(cue.search(lead)) for name, cue in _LEAD_CUES.items()},
    }
