from copy import copy
from dataclasses import replace

import pytest

from doc2dial.core.answer import Message, Status
from doc2dial.core.document import Identity
from doc2dial.dialogue import query_for
from doc2dial.dialogue.names.several import are_compared, find_mentions
from tests.support.corpus import Talk, corpus_of, document_of, policy_of, where

TITLES = {
    "term.md": "Brightmoor Term Life Policy",
    "whole.md": "Brightmoor Whole Life Policy",
    "illness.md": "松柏人寿长青重大疾病保险条款",
    "accident.md": "松柏人寿长青意外伤害保险条款",
    "c.md": "云杉人寿安康医疗保险C款",
    "d.md": "云杉人寿安康医疗保险D款",
    "med.md": "Quillon Mediclaim Plus Policy",
    "trip.md": "Norvale TravelGuard Insurance",
    "board.md": "Public Lending Review Board Guide",
    "law.md": "城市园林绿化管理条例",
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    documents = [
        document_of(
            f"# {title}\n\n## 1\n\n意外伤害保险金 is paid on Imperial Plus.",
            name,
            "official" if name == "law.md" else "insurance",
        )
        for name, title in TITLES.items()
    ]
    return corpus_of(documents, tmp_path_factory.mktemp("names"))


def heard(corpus, *turns):
    """The files that the conversation is limited to, and what is searched for in them."""
    query, within = query_for(corpus, [Message("user", turn) for turn in turns])
    return {corpus.listings[key].name for key in within if len(within) < len(corpus.listings)}, query.text


@pytest.mark.parametrize(
    ("turn", "names", "asked"),
    [
        ("Under my Brightmoor term policy, who is paid?", {"term.md"}, "who is paid?"),
        ("who is paid under brightmoor?", {"term.md", "whole.md"}, "who is paid?"),
        ("松柏那个重疾险的等待期是多久", {"illness.md"}, "等待期是多久"),
        ("長青意外險，猝死賠嗎", {"accident.md"}, "猝死賠嗎"),
        ("按园林条例，砍树罚多少", {"law.md"}, "砍树罚多少"),
        ("园绿条例第三条", {"law.md"}, "第三条"),
        ("Brightmor whole life policy: who is paid?", {"whole.md"}, "who is paid?"),
        ("travel guard insurance, who is paid?", {"trip.md"}, "who is paid?"),
        ("who is paid under the PLRB guide?", {"board.md"}, "who is paid?"),
        ("who is paid when I travel?", set(), "who is paid when I travel?"),
        ("who is paid?", set(), "who is paid?"),
    ],
)
def test_the_words_that_name_are_parted_from_those_that_ask(corpus, turn, names, asked):
    assert heard(corpus, turn) == (names, asked)


def test_a_fuller_name_moves_to_the_sibling(corpus):
    assert heard(corpus, "Brightmoor Term Life: who is paid?", "and Brightmoor Whole Life?")[0] == {"whole.md"}


def test_a_shared_name_keeps_the_one_under_discussion(corpus):
    assert heard(corpus, "Brightmoor Term Life: who is paid?", "when does Brightmoor pay?")[0] == {"term.md"}


def test_a_topic_that_is_in_another_title_names_nothing(corpus):
    assert heard(corpus, "长青重疾险保什么", "意外伤害保险金是多少") == ({"illness.md"}, "意外伤害保险金是多少")


def test_one_shared_word_does_not_switch_documents(corpus):
    assert heard(corpus, "Brightmoor Term Life: who is paid?", "and on Imperial Plus?")[0] == {"term.md"}


def test_a_variant_s_letter_moves_to_it_with_the_same_question(corpus):
    assert heard(corpus, "云杉安康医疗保险C款的等待期是多久", "D款呢？") == ({"d.md"}, "等待期是多久")


@pytest.mark.parametrize(
    ("then", "name"),
    [
        ("is my Zorvik covered?", "home.md"),
        ("is it covered in Zorvik?", "home.md"),
        ("how do I descale my Zorvik?", "kettle.md"),
        ("Zorvik manual: what is covered?", "kettle.md"),
        ("back to quillon, what is covered?", "pet.md"),
        ("弘松呢", "han.md"),
        ("I paid $1200, is that covered?", "home.md"),
        ("what does 1200.md say is covered?", "1200.md"),
        ("is it covered on my State policy?", "car.md"),
        ("is it covered in another state?", "home.md"),
        ("UPS agreement: what is covered?", "parcel.md"),
    ],
)
def test_a_name_switches_documents_only_where_it_is_meant_as_one(mixed, then, name):
    assert heard(mixed, "Ashgrove Home Policy: is a laptop covered?", then)[0] == {name}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    cover = "## Cover\n\nA laptop is covered, and so is a kettle. Theft is covered."
    texts = {
        "home.md": (f"# Ashgrove Home Policy\n\n{cover}", "insurance"),
        "pet.md": (f"# Quillon Pet Policy\n\n{cover}", "insurance"),
        "car.md": (f"# State Car Policy\n\nIssued by State Limited.\n\n{cover}", "insurance"),
        "han.md": ("# 弘松重大疾病医疗保险条款\n\n## 保险责任\n\n弘松给付保险金。", "insurance"),
        "kettle.md": ("# Zorvik Kettle Manual\n\n## Care\n\nDescale your Zorvik once a month.", "none"),
        "parcel.md": ("# Union Parcel Shippers Agreement\n\n## Pay\n\nOvertime is covered.", "contract"),
        "1200.md": (f"# Birchway Boat Policy\n\n{cover}", "insurance"),
    }
    documents = [document_of(text, name, schema) for name, (text, schema) in texts.items()]
    return corpus_of(documents, tmp_path_factory.mktemp("mixed"))


def test_one_of_an_insurer_s_many_products_is_named_from_anywhere(tmp_path):
    tiers, kinds = ("Essential", "Classic", "Premier", "Select"), ("Home", "Travel", "Car", "Pet", "Boat", "Life")
    titles = [f"{brand} {tier} {kind} Policy" for brand in ("Zorvath", "Quillon") for tier in tiers for kind in kinds]
    template = policy_of("Template", ("Excess", "The excess is $50 at Zorvath."))
    corpus = corpus_of([replace(template, title=title, source=f"{at}.md") for at, title in enumerate(titles)], tmp_path)
    question, meant = "what is the excess on my Zorvath Classic Travel cover?", {"7.md"}
    assert heard(corpus, question)[0] == meant
    for title in ("Zorvath Premier Boat Policy", "Quillon Classic Pet Policy"):
        assert heard(corpus, f"{title}: what is paid?", question)[0] == meant


def test_an_alias_and_a_publisher_name_the_document(tmp_path):
    corpus = corpus_of([policy_of("Policy Wording", name=f"{number}.md") for number in range(3)], tmp_path)
    corpus.relist(2, identity=Identity("Policy Wording", "Harrowgate Mutual Ltd", "policy", aliases=("Snugpaws",)))
    assert heard(corpus, "does Harrowgate pay bills?") == ({"1.md"}, "does pay bills?")
    assert heard(corpus, "Snugpaws policy: are bills paid?") == ({"1.md"}, "are bills paid?")


def test_a_name_is_found_among_two_thousand(tmp_path):
    syllables = ["bar", "cor", "dal", "fen", "gil", "hol", "kin", "lor", "mar", "nor", "pel", "ros", "tam"]
    brands = [f"{one}{two}{three}".title() for one in syllables for two in syllables for three in syllables][:1999]
    template = policy_of("Template", ("Grace period", "You have a grace period of 30 days."))
    titles = [f"{brand} Family Health Policy" for brand in (*brands, "Tidewell")]
    corpus = corpus_of([replace(template, title=title, source=f"{at}.md") for at, title in enumerate(titles)], tmp_path)
    assert heard(corpus, "What is the Tidewell grace period?") == ({"1999.md"}, "What is grace period?")
    assert heard(corpus, f"{brands[700].lower()} health policy, grace period")[0] == {"700.md"}
    assert heard(corpus, "what is the grace period on a family health policy?")[0] == set()


@pytest.mark.parametrize(
    ("first", "then", "name"),
    [
        ("What is the Tidewell grace period?", "what is the grace period on the Aviva policy?", "Aviva"),
        ("What is the Tidewell grace period?", "what is Aviva's grace period?", "Aviva"),
        ("What is the Tidewell grace period?", "compare the grace periods of Tidewell and Aviva", "Aviva"),
        ("青禾安心一生的宽限期是多久？", "平安福的等待期", "平安福"),
    ],
)
def test_a_document_that_is_not_here_is_said_to_be_missing(talk, first, then, name):
    talk(first)
    answer = talk(then)
    assert (answer.status, answer.results, answer.quotations) == (Status.NOT_FOUND, (), ())
    assert f"“{name}”" in answer.reply


@pytest.mark.parametrize(
    "then", ["I also have a Bupa policy, is there a deductible?", "what is the IVF waiting period?"]
)
def test_other_strange_words_are_not_taken_for_documents(talk, then):
    talk("What is the Tidewell grace period?")
    assert talk(then).results[0].document == "tidewell-family-health.pdf"


def test_a_hidden_document_looks_the_same_as_an_absent_one(samples, tmp_path):
    others = {key: one for key, one in samples.listings.items() if "larkspur" not in one.name}
    hiding = copy(samples)
    hiding.listings = others
    question = "what is the grace period on the Larkspur policy?"
    absent = Talk(corpus_of(map(samples.document, others), tmp_path))(question)
    assert Talk(hiding)(question).reply == absent.reply == "There is no document here called “Larkspur”."


def test_a_pin_says_that_it_keeps_another_document_out(samples):
    pinned = [key for key, one in samples.listings.items() if "tidewell" in one.name]
    answer = Talk(samples, within=pinned)("what is the grace period on the Larkspur policy?")
    assert answer.status is Status.NOT_FOUND
    assert "pinned to Tidewell Family Health Policy, which keeps Larkspur Essential Health Policy out" in answer.reply


def test_the_newest_edition_answers_and_says_so_until_a_year_is_named(tmp_path):
    editions = [policy_of("Ashgrove Life Policy", ("Grace period", f"It lasts {days} days.")) for days in (20, 40)]
    corpus = corpus_of([*editions, policy_of("Birchway Policy")], tmp_path)
    for key, year in ((1, "2006"), (2, "2024")):
        identity = Identity("Ashgrove Life Policy", date=year)
        corpus.relist(
            key,
            name=f"{year}.md",
            title=f"Ashgrove Life Policy ({year})",
            identity=identity,
            series=1,
            newer_editions=2 - key,
        )
    assert where(Talk(corpus)("How long is the grace period?"))[0] == "2024.md"
    assert where(Talk(corpus)("What is the grace period of the 2006 Ashgrove policy?"))[0] == "2006.md"
    talk = Talk(corpus)
    assert talk("What is the Ashgrove grace period?").reply.endswith("From the 2024 edition. Also here: 2006.")
    assert where(talk("and in 2006?")) == ("2006.md", "Grace period")
    assert where(talk("do you pay bills?"))[0] == "2006.md"
    assert where(talk("and in the newest one?")) == ("2024.md", "Cover")
    assert where(talk("06年的版本呢"))[0] == "2006.md"
    assert [row.value for row in talk("compare the grace period of Ashgrove 2006 and 2024").rows] == [
        "20 days",
        "40 days",
    ]


@pytest.mark.parametrize(
    ("first", "then", "name"),
    [
        ("Ashgrove Home Policy", "I paid through Quillon Bank, is theft covered?", "home.md"),
        ("Ashgrove Home Policy", "is theft covered through Quillon?", "pet.md"),
        ("Ashgrove Home Policy", "I keep Union Parcel Shippers boxes at home, is theft covered?", "home.md"),
        ("Union Parcel Shippers Agreement", "is overtime on Quillon Chat covered?", "parcel.md"),
        ("Union Parcel Shippers Agreement", "is overtime covered if I use Zorvik Kettle?", "parcel.md"),
        ("Union Parcel Shippers Agreement", "how often do I descale if I use Zorvik Kettle?", "kettle.md"),
    ],
)
def test_a_third_party_in_a_question_does_not_switch_documents(mixed, first, then, name):
    assert heard(mixed, f"{first}: what is covered?", then)[0] == {name}


@pytest.mark.parametrize(
    ("first", "then", "name"),
    [
        ("Brightmoor Term Life", "and the whole life one?", "whole.md"),
        ("松柏人寿长青重大疾病保险条款", "那医疗保险D款呢", "d.md"),
        ("松柏人寿长青重大疾病保险条款", "C款呢", "c.md"),
        ("云杉人寿安康医疗保险C款", "重大疾病那款呢", "illness.md"),
    ],
)
def test_a_follow_up_points_at_another_product_by_part_of_its_title(corpus, first, then, name):
    assert heard(corpus, f"{first}: who is paid?", then) == ({name}, "who is paid?")


@pytest.mark.parametrize(
    "turn",
    [
        "Quillon Whole Life Policy, who is paid?",
        "I am in Norvale on holiday and wonder who is paid by Brightmoor Whole Life",
    ],
)
def test_a_second_name_that_is_in_no_list_starts_no_comparison(corpus, turn):
    assert not are_compared(corpus, turn, find_mentions(corpus, turn))


def test_an_article_s_title_in_a_told_situation_does_not_limit_the_search(tmp_path):
    titles = ["Moving to Kalvoria", "Renewing a passport", "Registering a boat"]
    notes = [document_of(f"# {title}\n\nFill in the form.", f"{at}.md") for at, title in enumerate(titles)]
    corpus = corpus_of(notes, tmp_path)
    assert heard(corpus, "Moving to Kalvoria: what do I fill in?")[0] == {"0.md"}
    assert heard(corpus, "I am moving to Kalvoria in May. How do I register my boat?")[0] == set()
