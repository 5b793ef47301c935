import pytest

from doc2dial.extraction.readers.numerals import numeral


@pytest.mark.parametrize(
    ("number", "form", "text"),
    [
        (1994, "upperRoman", "MCMXCIV"),
        (28, "lowerLetter", "bb"),
        (7, "decimalZero", "07"),
        (121, "cardinalText", "One hundred twenty-one"),
        (20, "ordinalText", "Twentieth"),
        (12, "ordinal", "12th"),
        (23, "ordinal", "23rd"),
        (12, "chineseCountingThousand", "十二"),
        (105, "chineseCountingThousand", "一百零五"),
        (105, "chineseCounting", "一〇五"),
        (3, "ideographTraditional", "丙"),
        (21, "decimalEnclosedCircle", "21"),
        (0, "lowerRoman", "0"),
        (5, "unheardOf", "5"),
    ],
)
def test_numerals(number, form, text):
    assert numeral(number, form) == text
