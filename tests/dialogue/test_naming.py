import pytest

from doc2dial.core.answer import Message
from doc2dial.dialogue.shelf import Shelf
from doc2dial.dialogue.state import read_turn
from tests.support.corpus import corpus_of, document_of

TITLES = {
    "term.md": "Brightmoor Term Life Policy",
    "whole.md": "Brightmoor Whole Life Policy",
    "illness.md": "松柏人寿长青重大疾病保险条款",
    "accident.md": "松柏人寿长青意外伤害保险条款",
    "law.md": "城市园林绿化管理条例",
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    documents = [
        document_of(
            f"# {title}\n\n## 1\n\n意外伤害保险金 is paid.", name, "official" if name == "law.md" else "insurance"
        )
        for name, title in TITLES.items()
    ]
    return Shelf(corpus_of(documents, tmp_path_factory.mktemp("names")))


def heard(shelf, *turns):
    query = read_turn(shelf, [Message("user", turn) for turn in turns]).query
    return {shelf.catalogue.listings[key].name for key in query.focus}, query.asked


@pytest.mark.parametrize(
    ("turn", "names", "asked"),
    [
        ("Under my Brightmoor term policy, who is paid?", {"term.md"}, "who is paid?"),
        ("who is paid under brightmoor?", {"term.md", "whole.md"}, "who is paid ?"),
        ("松柏那个重疾险的等待期是多久", {"illness.md"}, "等待期是多久"),
        ("長青意外險，猝死賠嗎", {"accident.md"}, "猝死賠嗎"),
        ("按园林条例，砍树罚多少", {"law.md"}, "砍树罚多少"),
        ("园绿条例第三条", {"law.md"}, "第三条"),
        ("who is paid?", set(), "who is paid?"),
    ],
)
def test_the_words_that_name_are_parted_from_those_that_ask(shelf, turn, names, asked):
    assert heard(shelf, turn) == (names, asked)


def test_a_fuller_name_moves_to_the_sibling(shelf):
    assert heard(shelf, "Brightmoor Term Life: who is paid?", "and Brightmoor Whole Life?")[0] == {"whole.md"}


def test_a_shared_name_keeps_the_one_under_discussion(shelf):
    assert heard(shelf, "Brightmoor Term Life: who is paid?", "when does Brightmoor pay?")[0] == {"term.md"}


def test_a_topic_that_is_in_another_title_names_nothing(shelf):
    assert heard(shelf, "长青重疾险保什么", "意外伤害保险金是多少") == ({"illness.md"}, "意外伤害保险金是多少")
