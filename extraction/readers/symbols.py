"""The ordinary characters for what symbol fonts draw: ticks, crosses, check boxes, bullets and signs."""

import re
from functools import lru_cache

BULLET = "•"
UNTICKED = "☐"
TICKED = "☒"
MARKS = "✓✗☐☑☒"

_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"
_SYMBOLS = {
    "symbol": {0xB7: BULLET},
    "wingdings": {
        **dict.fromkeys(b"\x6c\x6e\x75\x76\x77\x9f\xa7\xb2\xd8", BULLET),
        **dict.fromkeys(b"\x6f\x70\x71\x72\xa8", UNTICKED),
        **dict(enumerate(_CIRCLED, 0x81)),
        **dict(enumerate("✗✓☒☑", 0xFB)),
        0x78: TICKED,
    },
    # LibreOffice prints Wingdings and Symbol in this font, under their own codes. Only the ticks can be told apart.
    "opensymbol": {0xB7: BULLET, **dict(enumerate("✗✓☒☑", 0xF0FB))},
    "wingdings2": {
        **dict(enumerate("✗✓☒☑☒☒", 0x4F)),
        **dict(enumerate(_CIRCLED, 0x6A)),
        **dict.fromkeys(b"\x2a\xa3", UNTICKED),
    },
    "webdings": {0x61: "✓", 0x63: UNTICKED, 0x72: "✗"},
    "marlett": {0x61: "✓", 0x62: "✓", 0x72: "✗"},
    "dingbats": {**dict(enumerate("✓✓✗✗✗✗", 0x33)), **dict.fromkeys(b"\x6f\x70\x71\x72", UNTICKED)},
}
_SYMBOLS["sorts"] = _SYMBOLS["dingbats"]
# Only Word's private codes stand for these: a PDF maps the Symbol font's signs by itself.
_SIGNS = {0xF0A3: "≤", 0xF0B3: "≥", 0xF0B4: "×", 0xF0B1: "±", 0xF0B0: "°", 0xF02D: "−", 0xF06D: "μ", 0xF0D6: "√"}
_FAMILY = re.compile("wingdings[23]?|webdings|marlett|dingbats|sorts|opensymbol|(?<!ui)symbol")
PRIVATE = 0xF000  # Word adds this to a symbol's code
# In a font of pictures, one that is not listed above, such as a pointing hand, would show as an empty box.
_PICTURES = dict.fromkeys(range(PRIVATE | 0x21, PRIVATE + 0x100), BULLET)


@lru_cache(maxsize=1024)
def symbols_of(font: str) -> dict[int, int]:
    """Return a `str.translate` table for text in this font. It is empty for an ordinary font."""
    family = match[0] if (match := _FAMILY.search(re.sub(r"[ _-]", "", font.lower()))) else ""
    table = {start | code: shown for code, shown in _SYMBOLS.get(family, {}).items() for start in (0, PRIVATE)}
    if family:
        table = table | _SIGNS if family.endswith("symbol") else _PICTURES | table
    return {code: ord(shown) for code, shown in table.items()}


def check_box(is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED
