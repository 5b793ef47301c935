from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.text import fold, fold_aligned, is_chinese, sentences


def test_folding_finds_radicals_traditional_and_full_width_forms():
    assert fold("⼈⻓寬限期ＡＢ１ﬁ") == "人长宽限期ab1fi"


@given(st.text())
def test_aligned_folding_keeps_every_offset(text):
    assert len(fold_aligned(text)) == len(text)


def test_sentences_end_at_stops_but_not_at_abbreviations_or_numbers():
    text = "4.2. Acme Inc. Pays No. 5 first. Then stop.\n宽限期为六十日。期满中止"
    assert [span.of(text) for span in sentences(text)] == [
        "4.2. Acme Inc. Pays No. 5 first.",
        "Then stop.",
        "宽限期为六十日。",
        "期满中止",
    ]


@given(st.text("ab A.。\n1"))
def test_sentences_lose_nothing(text):
    assert "".join("".join(span.of(text) for span in sentences(text)).split()) == "".join(text.split())


def test_language():
    assert is_chinese("e生的宽限期") and not is_chinese("what is the 安心 grace period")
