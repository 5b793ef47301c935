import re

import numpy as np
import pytest

from doc2dial.retrieval.spans.decoding import best_span


def marked(text, beliefs, tokens=r"\w+|\S"):
    offsets = np.array([token.span() for token in re.finditer(tokens, text)])
    logits = np.full((len(offsets), len(offsets)), -50, np.float32)
    for words, belief in beliefs.items():
        start = text.index(words)
        logits[offsets[:, 0].tolist().index(start), offsets[:, 1].tolist().index(start + len(words))] = np.log(belief)
    span, confidence = best_span(logits, offsets, text)
    return span.of(text), confidence


def test_spans_that_agree_outweigh_a_likelier_one_that_stands_alone():
    beliefs = {"never": 0.3, "within ten days": 0.25, "ten days": 0.23, "within ten days of notice": 0.22}
    words, confidence = marked("never or within ten days of notice", beliefs)
    assert words == "within ten days" and 0.5 < confidence < 0.7


def test_a_word_is_never_cut():
    assert marked("pay the deductible now", {"duct": 1}, r"pay|the|de|duct|ible|now") == ("deductible", 1)


@pytest.mark.parametrize(
    ("text", "believed", "expected"),
    [
        ("up to $1,500.50 a year", "500", "$1,500.50"),
        ("bears 15% of it", "15", "15%"),
        ("for sixty (60) days, then", "sixty (60", "sixty (60)"),
        ("依照《民法典》处理", "民法典》", "《民法典》"),
        ("if late, we charge; else", ", we charge;", "we charge"),
    ],
)
def test_signs_and_brackets_stay_with_their_words(text, believed, expected):
    assert marked(text, {believed: 1}, r"[a-z]+|\d+|\S")[0] == expected
