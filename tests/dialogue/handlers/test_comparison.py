import pytest

from doc2dial.core.answer import Finding, Status
from doc2dial.core.text import letters
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.request import parse
from tests.support.corpus import Talk, cells, corpus_of, document_of, policy_of

WAITS = {
    "Larkspur": "30 days; 24 months (Pre-existing Condition)",
    "Tidewell": "90 days; 36 months (Pre-existing Condition)",
}


@pytest.mark.parametrize(
    "question",
    [
        "compare the waiting periods of Larkspur and Tidewell",
        "Larkspur和Tidewell的等待期有什么区别？",
        "What is the waiting period under Larkspur or Tidewell?",
        "Which has the longer waiting period, Larkspur or Tidewell?",
    ],
)
def test_two_products_are_compared(talk, question):
    answer = talk(question)
    assert {name: value.replace("；", "; ") for name, value in cells(answer).items()} == WAITS
    assert [one.highlight.of(one.text) for one in answer.results] == ["30 days", "24 months", "90 days", "36 months"]
    assert [row[1].text for row in answer.table[1:]] == [row.value for row in answer.rows]


def test_a_comparison_may_follow_on_from_a_question(talk):
    talk("What is the grace period of the Larkspur policy?")
    assert cells(talk("how does that compare with Tidewell?")) == {"Larkspur": "30 days", "Tidewell": "45 days"}


def test_a_follow_up_is_asked_of_both_until_one_is_named(talk):
    talk("compare the waiting periods of Larkspur and Tidewell")
    assert cells(talk("and the grace period?")) == {"Larkspur": "30 days", "Tidewell": "45 days"}
    assert talk("What is the Tidewell deductible?").rows == ()


def test_a_comparison_without_a_topic_takes_every_value(talk):
    assert {"Grace period", "Waiting period"} <= {row.topic for row in talk("Larkspur vs Tidewell").rows}


def test_both_of_two_topics_are_kept(talk):
    rows = talk("compare the grace period and the deductible of Larkspur and Tidewell").rows
    assert [row.value for row in rows] == ["30 days", "45 days", "$500", "$1,000"]


def test_a_qualifier_is_kept(tmp_path):
    def policy(name, months):
        general = ("Waiting period", "There is a waiting period of 30 days.")
        return policy_of(f"{name} Policy", general, ("Old illness", f"Pre-existing diseases wait {months} months."))

    talk = Talk(corpus_of([policy("Ashgrove", 36), policy("Birchway", 24)], tmp_path))
    answer = talk("Compare the waiting period for pre-existing diseases of Ashgrove and Birchway")
    assert cells(answer) == {
        "Ashgrove": "36 months (Pre-existing diseases)",
        "Birchway": "24 months (Pre-existing diseases)",
    }


def test_each_cell_has_its_stance(talk):
    answer = talk("Is childbirth covered by Larkspur or Tidewell?")
    assert [(row.title.split()[0], row.stance) for row in answer.rows] == [
        ("Larkspur", "excluded"),
        ("Tidewell", "covered"),
    ]
    assert [answer.results[row.result].stance for row in answer.rows] == ["excluded", "covered"]


def test_unsure_differs_from_not_stated_and_neither_is_marked(talk):
    answer = talk("compare newborn incubator rental in Larkspur and Tidewell")
    assert [row.finding for row in answer.rows] == [Finding.NOT_STATED, Finding.UNSURE]
    assert (answer.status, [one.highlight for one in answer.results]) == (Status.NOT_FOUND, [None])


def test_a_long_clause_is_cut_between_sentences_to_fit_the_table(tmp_path):
    long = "Boat " + "hulls are insured while they are moored in a harbour " * 4 + "today. "
    corpus = corpus_of(
        [policy_of(f"{name} Policy", ("Boats", long * 5)) for name in ("Ashgrove", "Birchway")], tmp_path
    )
    answer = Talk(corpus)("compare boat hulls in Ashgrove and Birchway")
    assert len(letters(answer.reply)) <= 900
    assert [row.quotations[0].lines[-1].text[-6:] for row in answer.rows] == ["today."] * 2


def test_a_title_that_is_the_topic_is_not_compared(samples, tmp_path):
    note = document_of("# Waiting periods\n\nRemember to ask about waiting periods.", "waiting-periods.md")
    corpus = corpus_of([*map(samples.document, samples.listings), note], tmp_path)
    answer = Talk(corpus)("compare the waiting periods of Larkspur and Tidewell")
    assert cells(answer) == WAITS


@pytest.mark.parametrize(
    "turn", ["can I go to a different hospital with Tidewell?", "我年纪比较大，青禾安心一生能买吗"]
)
def test_an_everyday_word_starts_no_comparison(talk, turn):
    talk("What is the grace period of the Larkspur policy?")
    assert talk(turn).rows == ()


@pytest.mark.parametrize(
    "question",
    [
        "Is childbirth covered by Larkspur? What about Tidewell?",
        "Does Larkspur cover childbirth, and does Tidewell?",
        "Larkspur v Tidewell - is childbirth covered?",
        "Is childbirth covered under the Larkspur policy as well as the Tidewell one?",
    ],
)
def test_names_need_not_stand_together_and_the_words_between_them_are_kept(talk, question):
    assert cells(talk(question)) == {"Larkspur": "excluded", "Tidewell": "covered"}


def test_an_everyday_word_names_a_rival_beside_a_sure_name(tmp_path):
    documents = [policy_of(f"{name} Policy", ("Kites", "We cover kites.")) for name in ("Ashgrove", "State", "Elmway")]
    assert set(cells(Talk(corpus_of(documents, tmp_path))("Do Ashgrove and State cover kites?"))) == {
        "Ashgrove",
        "State",
    }


def test_a_bare_follow_up_that_names_no_document_here_says_so(talk):
    talk("What is the grace period of the Larkspur policy?")
    assert talk("and Aviva?").reply == "There is no document here called “Aviva”."
    assert talk("and Tidewell?").lead == "45 days"
    assert "no document here" not in talk("what about Thailand?").reply


@pytest.mark.parametrize("turn", ["which is longer?", "compare them"])
def test_the_last_two_documents_are_compared(talk, turn):
    talk("What is the grace period of the Larkspur policy?")
    talk("and Tidewell?")
    assert cells(talk(turn)) == {"Larkspur": "30 days", "Tidewell": "45 days"}


def test_a_topic_that_is_no_relation_is_kept_beside_one_that_is(talk):
    rows = talk("compare the deductible and childbirth in Larkspur and Tidewell").rows
    assert [row.topic for row in rows] == ["Deductible"] * 2 + ["childbirth"] * 2


def test_a_qualifier_picks_among_the_stored_values(talk):
    found = cells(talk("Compare the waiting period for pre-existing diseases"))
    assert [found[name][:9] for name in ("Larkspur", "Tidewell")] == ["24 months", "36 months"]


def test_values_of_one_section_say_what_each_is_for(tmp_path):
    clause = "There is a waiting period of 30 days for illness. There is a waiting period of 24 months for cataracts."
    corpus = corpus_of([policy_of(f"{name} Policy", ("Waiting period", clause)) for name in ("Elm", "Oak")], tmp_path)
    values = cells(Talk(corpus)("compare the waiting periods of all policies"))["Elm"].split("; ")
    assert sorted((one[:7], one.split()[-1].split("(")[-1]) for one in values) == [
        ("24 mont", "cataracts)"),
        ("30 days", "illness)"),
    ]


@pytest.mark.parametrize(
    ("turn", "name"),
    [
        ("is it the same with Legal & General?", "Legal & General"),
        ("how does that stack up against Aviva", "Aviva"),
        ("what about on my axa plan", "axa"),
        ("Does Tidewell or Bupa cover dental care?", "Bupa"),
        ("我买的是友邦传世，犹豫期几天", "友邦传世"),
    ],
)
def test_another_insurer_never_gets_this_ones_terms(talk, turn, name):
    talk("What is the waiting period of the Tidewell policy?")
    answer = talk(turn)
    assert (answer.status, answer.results, f"“{name}”" in answer.reply) == (Status.NOT_FOUND, (), True)


def test_a_question_of_permission_is_answered_in_its_own_terms(tmp_path):
    clauses = {"Ashgrove": "You must not fly kites.", "Elmway": "You may fly kites."}
    documents = [policy_of(f"{name} Policy", ("Kites", text)) for name, text in clauses.items()]
    answer = Talk(corpus_of(documents, tmp_path))("Can I fly kites under Ashgrove and Elmway?")
    assert [row.stance for row in answer.rows] == ["excluded", "covered"]
    assert "Ashgrove Policy: not allowed “" in answer.reply
    assert "Elmway Policy: allowed “" in answer.reply


def test_a_name_that_only_a_documents_text_has_is_known_beside_a_sure_one(tmp_path):
    documents = [
        policy_of("Ashgrove Policy", ("Kites", "We cover kites.")),
        policy_of("Elmway Policy", ("Kites", "We cover kites."), ("Scheme", "This scheme is called Bright Start.")),
    ]
    answer = Talk(corpus_of(documents, tmp_path))("Do Ashgrove and Bright Start cover kites?")
    assert set(cells(answer)) == {"Ashgrove", "Elmway"}


def test_a_chinese_company_that_is_not_here_is_said_to_be_missing(talk):
    talk("青禾的等待期是多久")
    assert talk("那泰康人寿的呢").reply == "这里没有名为“泰康人寿”的文档。"


@pytest.mark.parametrize(
    ("turn", "topic"),
    [
        ("Does Ashgrove or Elmway cover kites?", "Does cover kites?"),
        ("Are kites covered by Ashgrove and Elmway Gold Star?", "Are kites covered?"),
        ("Are kites covered under both Ashgrove and Elmway?", "Are kites covered?"),
        ("I'm torn between Ashgrove and Elmway. Are kites covered?", "Are kites covered?"),
        ("Does Ashgrove mend kites? Does Elmway?", "Does mend kites?"),
        ("Is there a wait after an illness with Ashgrove and Elmway?", "Is there a wait after an illness?"),
        ("风筝丢了，青松安康和白桦乐享保不保", "风筝丢了， 保不保"),
    ],
)
def test_the_topic_has_all_the_questions_words_and_none_of_the_names(tmp_path, turn, topic):
    titles = "Ashgrove Policy", "Elmway Extras Cover", "Oakden Illness Plan", "青松安康医疗保险", "白桦乐享保险条款"
    corpus = corpus_of([policy_of(title, ("Kites", "We cover kites.")) for title in titles], tmp_path)
    request = parse(Context(corpus, frozenset(corpus.listings)), turn)
    assert (request.topic, len(request.documents)) == (topic, 2)


def test_two_documents_of_one_kind_are_compared_though_named_apart(tmp_path):
    documents = [document_of(f"# {name} Manual\n\n## Noise\n\nThe noise is low.") for name in ("Vexlor", "Quintaro")]
    answer = Talk(corpus_of(documents, tmp_path))("What noise does the Vexlor make, and how loud is the Quintaro?")
    assert set(cells(answer)) == {"Vexlor", "Quintaro"}


@pytest.fixture
def without_a_wait(tmp_path):
    documents = [
        policy_of("青松安康医疗保险", ("等待期", "本合同的等待期为90日。")),
        policy_of("白桦乐享意外保险", ("保险期间", "本合同的保险期间为1年，期满后等您续保。")),
    ]
    return Talk(corpus_of(documents, tmp_path))


def test_a_policy_without_a_waiting_period_does_not_give_its_term(without_a_wait):
    answer = without_a_wait("比较青松安康和白桦乐享的等待期")
    assert cells(answer) == {"青松安康医疗保险": "90日", "白桦乐享意外保险": Finding.NOT_STATED}


def test_nor_does_it_when_asked_alone(without_a_wait):
    answer = without_a_wait("白桦乐享的等待期是多久")
    assert (answer.status, answer.quotations) == (Status.NOT_FOUND, ())


def test_a_general_value_is_not_given_for_a_special_one(tmp_path):
    general = ("Waiting period", "There is a waiting period of 30 days.")
    special = ("Cataracts", "There is a waiting period of 24 months for cataracts.")
    corpus = corpus_of([policy_of("Ashgrove Policy", general, special), policy_of("Elmway Policy", general)], tmp_path)
    found = cells(Talk(corpus)("Compare the waiting period for cataracts of Ashgrove and Elmway"))
    assert (found["Ashgrove"][:9], found["Elmway"]) == ("24 months", Finding.UNSURE)


def test_a_definition_gives_no_stance_where_a_clause_uses_its_term(tmp_path):
    text = "## Definitions\n\n### Kites\n\nToys on a string.\n\n## Exclusions\n\nWe do not pay for kites."
    documents = [
        document_of(f"# {name} Policy\n\n{text}", f"{name}.md", "insurance") for name in ("Ashgrove", "Elmway")
    ]
    answer = Talk(corpus_of(documents, tmp_path))("Do Ashgrove and Elmway cover kites?")
    assert [row.stance for row in answer.rows] == ["excluded"] * 2


def test_policies_that_are_compared_on_a_bare_subject_cite_their_stance(talk):
    answer = talk("Compare Larkspur and Tidewell on childbirth")
    assert [answer.results[row.result].stance for row in answer.rows] == ["excluded", "covered"]
    assert {one.stance for one in talk("Compare the grace periods of Larkspur and Tidewell").results} == {None}
