import pytest

from doc2dial.core.answer import Status
from tests.support.corpus import Talk, corpus_of, document_of


def cells(answer):
    """Each document's name and what it says, by the table."""
    return {row[-3].text.split()[0]: row[-2].text for row in answer.table[1:]}


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    def policy(name, clause):
        return document_of(
            f"# {name} Health Policy\n\n## Cover\n\nWe pay bills.\n\n{clause}", f"{name}.md", "insurance"
        )

    periods = {f"Plan{days}": f"{days} days" for days in range(5, 65, 5)} | {"Monthly": "2 months"}
    documents = [policy(name, f"## Grace period\n\nYou have a grace period of {one}.") for name, one in periods.items()]
    return corpus_of([*documents, policy("Silent", "")], tmp_path_factory.mktemp("many"))


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("which policies have a grace period over 30 days?", {*(f"Plan{n}" for n in range(35, 65, 5)), "Monthly"}),
        ("which policies have a grace period of at least 60 days", {"Plan60", "Monthly"}),
        ("list the plans with a grace period of no more than ten days", {"Plan5", "Plan10"}),
        ("which policies have a grace period between 20 days and 25 days", {"Plan20", "Plan25"}),
        ("哪些保险的宽限期少于十五天？", {"Plan5", "Plan10"}),
        ("which policy has the shortest grace period?", {"Plan5"}),
    ],
)
def test_a_list_is_complete_cites_each_row_and_names_the_silent(many, question, names):
    answer = Talk(many)(question)
    assert {one.document.removesuffix(".md") for one in answer.results} == names
    assert set(cells(answer)) == names | {"Silent"}
    assert "Silent Health Policy" in answer.reply.split("\n")[-1]
    for row in answer.table[1:-1]:
        cited = answer.results[row[1].result]
        assert cited.highlight.of(cited.text) == row[1].text


def test_a_list_of_those_that_lack_it(many):
    assert cells(Talk(many)("which policies have no grace period?")) == {"Silent": "not stated"}


def test_a_list_keeps_to_the_documents_allowed(many):
    assert set(cells(Talk(many, within=[1, 12])("which policies have a grace period over 30 days?"))) == {"Plan60"}


def test_a_list_by_name(talk):
    assert [one.document for one in talk("which contracts are governed by New York law?").results] == [
        "kestrel-supply-agreement.pdf"
    ]


@pytest.mark.parametrize(
    "question", ["compare the waiting periods of Larkspur and Tidewell", "Larkspur和Tidewell的等待期有什么区别？"]
)
def test_two_products_are_compared(talk, question):
    answer = talk(question)
    assert cells(answer) == {"Larkspur": "30 days", "Tidewell": "90 days"}
    assert [one.highlight.of(one.text) for one in answer.results] == ["30 days", "90 days"]


def test_a_comparison_may_follow_on_from_a_question(talk):
    talk("What is the grace period of the Larkspur policy?")
    assert cells(talk("how does that compare with Tidewell?")) == {"Larkspur": "30 days", "Tidewell": "45 days"}


def test_a_comparison_without_a_topic_takes_every_value(talk):
    assert {"Grace period", "Waiting period"} <= {row[0].text for row in talk("Larkspur vs Tidewell").table[1:]}


def test_a_topic_that_is_no_fact_is_looked_up_in_each(talk):
    answer = talk("compare how to complain in Larkspur and Tidewell")
    assert [one.path[-1] for one in answer.results] == ["7.1 How to complain"] * 2


def test_asking_which_documents_a_claim_needs_is_no_list(talk):
    answer = talk("What documents do I need for a claim under the Larkspur policy?")
    assert (answer.status, answer.table, answer.results[0].path[-1]) == (Status.ANSWERED, (), "5.2 Documents we need")


def test_a_list_by_year(talk):
    assert len(talk("which contracts were signed after 1999?").results) == 1
    assert not talk("which contracts were signed before 1999?").results


def test_a_list_without_facts_says_how_far_it_looked(talk):
    answer = talk("which policies pay for physiotherapy?")
    assert "likeliest documents" in answer.reply
    assert "larkspur-essential-health.pdf" in {one.document for one in answer.results}


def test_a_summary_gives_the_stated_values(talk):
    assert "- Grace period: 45 days (4 Premiums › 4.2 Grace period, page 2)" in talk("summarize Tidewell").reply
