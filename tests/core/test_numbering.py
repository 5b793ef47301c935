import cn2an
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Block
from doc2dial.core.numbering import number_of, numbers_of
from doc2dial.extraction.structure.chains import chains_of
from doc2dial.extraction.structure.looks import looks_of


@pytest.mark.parametrize(
    ("text", "family", "values", "printed"),
    [
        ("第一百零三条 本办法", "条", (103,), "第一百零三条"),
        ("第 2 章 范围", "章", (2,), "第 2 章"),
        ("十二、附则", "一、", (12,), "十二、"),
        ("（三）申请", "(一)", (3,), "（三）"),
        ("４．２ 宽限期", "1.1", (4, 2), "４．２"),
        ("2.3.1身故保险金", "1.1", (2, 3, 1), "2.3.1"),
        ("ARTICLE XIV NOTICES", "article", (14,), "ARTICLE XIV"),
        ("Section 8.2. Termination", "section", (8, 2), "Section 8.2."),
        ("Part Three", "part", (3,), "Part Three"),
        ("F.1. Basic terms", "A.1", (6, 1), "F.1."),
        ("(iv) the fee", "(i)", (4,), "(iv)"),
        ("Section Ⅳ Notices", "section", (4,), "Section Ⅳ"),
        ("3A. Registration", "1.", (3,), "3A."),
        ("③ 其他", "①", (3,), "③"),
        ("• a point", "bullet", (), "•"),
    ],
)
def test_numbers_are_read(text, family, values, printed):
    assert number_of(text) == (family, values, len(printed))


@pytest.mark.parametrize(
    "text", ["Participants agree", "U.S. law applies", "2019 was wet", "i.e. never", "一般规定", ""]
)
def test_words_are_not_numbers(text):
    assert number_of(text) is None


def test_i_is_a_letter_after_h_unless_ii_follows():
    assert numbers_of(["(h) a", "(i) b", "(j) c"])[1][:2] == ("(a)", (9,))
    assert numbers_of(["(h) a", "(i) b", "(ii) c"])[1][:2] == ("(i)", (1,))


@given(st.integers(1, 1999))
def test_chinese_counters_have_their_value(value):
    assert number_of(f"第{cn2an.an2cn(value)}条").values == (value,)


@given(st.lists(st.text("ivxlIVXL()（）.、 第条一十零12٣①ſKİAPart", max_size=8)))
def test_any_text_is_read_without_error(texts):
    assert all(n is None or 0 < n.end <= len(text) for n, text in zip(numbers_of(texts), texts, strict=True))


def test_a_chain_passes_over_a_list_of_the_same_numbers():
    texts = ["1. SCOPE", "1.1 Goods", "2. PRICE", "1. by card", "2. by cheque", "3. TERM", "3.1 Start", "3.2 End"]
    chains = chains_of(looks_of([Block(text) for text in texts]))
    assert chains.before.tolist() == [-1, -1, 0, -1, 3, 2, -1, 6]
    assert chains.prefix.tolist() == [-1, 0, -1, -1, -1, -1, 5, 5]


@pytest.mark.parametrize(
    ("text", "family", "values", "printed"),
    [
        ("Article (2) Scope", "article", (2,), "Article (2)"),
        ("第十七条之一 渔船", "条", (17,), "第十七条之一"),
        ("8-2-104. Wages", "1.1", (8, 2, 104), "8-2-104."),
        ("☑ Moorings", "bullet", (), "☑"),
    ],
)
def test_numbers_in_brackets_with_insertions_and_with_hyphens(text, family, values, printed):
    assert number_of(text) == (family, values, len(printed))
    assert number_of("1-800-5555 is our number") is None
