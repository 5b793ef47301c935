"""Breaking styled English and Chinese text into lines."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doc2dial.synthetic.fonts import TextFace, em_width

_CLOSING = "，。、；：？！）》”’】"
_WORDS = {  # by language: a word in the Latin font, or characters in the Chinese one
    "en": re.compile(r"([!-~¡-ÿ‘’“”–—•…€™]+ *| +)|(.)"),
    "zh": re.compile(rf"([!-~]+ *| +)|([（《“]?.[{_CLOSING}]*)"),
}


class Phrase(NamedTuple):
    text: str
    face: TextFace


class TypesetWord(NamedTuple):
    text: str
    face: TextFace
    font: str
    width: float


class TypesetLine(NamedTuple):
    """Stretches of one font each, and their width without the space at the end."""

    words: list[TypesetWord]
    width: float

    @property
    def size(self) -> float:
        return max(word.face.size for word in self.words)


def _words(phrases: Sequence[Phrase], language: str) -> Iterator[TypesetWord]:
    for text, face in phrases:
        latin_font, han_font = face.font(han=False), face.font(han=True)
        for latin, han in _WORDS[language].findall(text):
            font = latin_font if latin else han_font
            yield TypesetWord(latin or han, face, font, em_width(latin or han, font) * face.size)


def _line(words: list[TypesetWord]) -> TypesetLine:
    joined: list[TypesetWord] = []
    start = 0
    for end, (_, face, font, _) in enumerate(words, 1):
        if end == len(words) or words[end].font != font or words[end].face != face:
            stretch = words[start:end]
            joined.append(
                TypesetWord("".join(word.text for word in stretch), face, font, sum(word.width for word in stretch))
            )
            start = end
    text, face, font, width = joined[-1]
    spaces = len(text) - len(text.rstrip(" "))
    joined[-1] = TypesetWord(text.rstrip(" "), face, font, width - spaces * em_width(" ", font) * face.size)
    return TypesetLine(joined, sum(word.width for word in joined))


def break_lines(phrases: Sequence[Phrase], language: str, first_width: float, width: float) -> list[TypesetLine]:
    """Greedy lines; a word wider than the measure stands alone."""
    lines, room = [], first_width
    words: list[TypesetWord] = []
    for word in _words(phrases, language):
        if words and word.width > room:
            cut = len(words)
            if language == "en":  # a change of style inside a word is no place to break
                cut = next((at for at in range(cut, 0, -1) if words[at - 1].text.endswith(" ")), cut)
            lines.append(_line(words[:cut]))
            words = words[cut:]
            room = width - sum(carried.width for carried in words)
        words.append(word)
        room -= word.width
    return [*lines, _line(words)] if words else lines
