from datetime import date, timedelta

import pytest

from doc2dial.core.answer import Status
from tests.support.corpus import Talk, cells, corpus_of, document_of, policy_of


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    def policy(name, clause):
        return document_of(
            f"# {name} Health Policy\n\n## Cover\n\nWe pay bills.\n\n{clause}", f"{name}.md", "insurance"
        )

    periods = {f"Plan{days}": f"{days} days" for days in range(5, 65, 5)} | {"Monthly": "2 months"}
    documents = [
        policy(name, f"## Grace period\n\nYou have a grace period of {one} after the due date.")
        for name, one in periods.items()
    ]
    return corpus_of([*documents, policy("Silent", "")], tmp_path_factory.mktemp("many"))


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("which policies have a grace period over 30 days?", {*(f"Plan{n}" for n in range(35, 65, 5)), "Monthly"}),
        ("which policies have a grace period of at least 60 days", {"Plan60", "Monthly"}),
        ("list the plans with a grace period of no more than ten days", {"Plan5", "Plan10"}),
        ("which policies have a grace period between 20 days and 25 days", {"Plan20", "Plan25"}),
        ("which policies have a grace period between 20 and 30?", {"Plan20", "Plan25", "Plan30"}),
        ("which policies do not have a grace period over 10 days?", {"Plan5", "Plan10"}),
        ("which policies have a grace period of 30 days after the due date?", {"Plan30"}),
        ("which policies have a grace period over 55 days from when I owe it?", {"Plan60", "Monthly"}),
        ("哪些保险的宽限期少于十五天？", {"Plan5", "Plan10"}),
        ("which policy has the shortest grace period?", {"Plan5"}),
    ],
)
def test_a_list_is_complete_cites_each_row_and_names_the_silent(many, question, names):
    answer = Talk(many)(question)
    assert {one.document.removesuffix(".md") for one in answer.results} == names
    assert set(cells(answer)) == names
    assert "Silent Health Policy" in answer.reply.split("\n")[-1]
    for row in answer.table[1:]:
        cited = answer.results[row[1].result]
        assert cited.highlight.of(cited.text) == row[1].text


def test_a_list_of_those_that_lack_it(many):
    assert cells(Talk(many)("which policies have no grace period?")) == {"Silent": "not_stated"}


def test_a_list_keeps_to_the_documents_allowed(many):
    assert set(cells(Talk(many, within=[1, 12])("which policies have a grace period over 30 days?"))) == {"Plan60"}


def test_a_list_by_name(talk):
    assert [one.document for one in talk("which contracts are governed by New York law?").results] == [
        "kestrel-supply-agreement.pdf"
    ]


def test_asking_which_documents_a_claim_needs_is_no_list(talk):
    answer = talk("What documents do I need for a claim under the Larkspur policy?")
    assert (answer.status, answer.table, answer.results[0].path[-1]) == (Status.ANSWERED, (), "5.2 Documents we need")


def test_a_list_by_year(talk):
    assert len(talk("which contracts were signed after 1999?").results) == 1
    assert not talk("which contracts were signed before 1999?").results


def test_comparing_all_policies_lists_the_topic_asked(many):
    answer = Talk(many)("Compare the grace periods of all policies")
    assert answer.message == "Grace period: 13 of 14 documents."


@pytest.fixture(scope="module")
def dental(tmp_path_factory):
    documents = [
        policy_of("Ashgrove Policy", ("Benefits", "We cover dental fillings.")),
        policy_of("Birchway Policy", ("What we do not cover", "Dental fillings.")),
        *(policy_of(f"Plan{number} Policy") for number in range(10)),
    ]
    documents = [*documents[2:], *documents[:2]]
    return corpus_of(documents, tmp_path_factory.mktemp("dental"))


def test_an_exclusion_is_not_listed_as_cover(dental):
    rows = Talk(dental)("Which policies cover dental fillings?").rows
    assert [(row.title, row.stance) for row in rows if row.finding == "stated"] == [("Ashgrove Policy", "covered")]
    rows = Talk(dental)("Which policies do not cover dental fillings?").rows
    assert [(row.title, row.stance) for row in rows if row.finding == "stated"] == [("Birchway Policy", "excluded")]


def test_a_long_list_says_how_far_it_has_read_and_goes_on(dental):
    talk = Talk(dental)
    assert talk("Which policies cover dental fillings?").message.startswith("I read 10 of 12 documents")
    assert talk("more").message.startswith("I read 12 of 12 documents")


def test_within_one_document_which_plans_is_no_list(talk):
    talk("What is the Tidewell deductible?")
    assert talk("which plan has the highest sum insured?").rows == ()


@pytest.mark.parametrize("turn", ["what is the sum insured for each policy year?", "每个保单年度的免赔额是多少"])
def test_each_policy_year_is_no_list_of_policies(talk, turn):
    talk("What is the Tidewell deductible?")
    assert talk(turn).rows == ()


def contract_of(name, *sections):
    body = "".join(f"## {heading}\n\n{text}\n\n" for heading, text in sections)
    return document_of(f"# {name} Supply Agreement\n\n{body}", f"{name}.md", "contract")


def printed(days):
    day = date.today() + timedelta(days)
    return f"{day:%B} {day.day}, {day.year}"


@pytest.fixture(scope="module")
def contracts(tmp_path_factory):
    def ending(name, days, *sections):
        return contract_of(name, ("Term", f"This Agreement shall expire on {printed(days)}."), *sections)

    cap = ("Limitation of Liability", "The total liability of the Supplier shall not exceed $50,000.")
    counted = (
        ("Effective Date", f'This Agreement is effective as of {printed(-310)} (the "Effective Date").'),
        ("Term", "This Agreement shall continue for a period of one (1) year from the Effective Date."),
    )
    documents = [
        ending("Soon", 30, cap),
        ending("Late", 800, cap),
        ending("Gone", -400),
        contract_of("Counted", *counted),
        contract_of("Open", ("Goods", "The Supplier shall deliver the goods.")),
    ]
    return corpus_of(documents, tmp_path_factory.mktemp("contracts"))


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Which contracts expire in the next 90 days?", ["Soon", "Counted"]),
        ("which contracts run out within 40 days", ["Soon"]),
        ("哪些合同在未来三个月内到期？", ["Soon", "Counted"]),
        ("Which contracts have already expired?", ["Gone"]),
        ("Which contracts do not expire in the next 90 days?", ["Gone", "Late"]),
        ("which contract expires latest?", ["Late"]),
    ],
)
def test_contracts_are_listed_by_their_printed_or_counted_end(contracts, question, names):
    answer = Talk(contracts)(question)
    assert list(cells(answer)) == names
    assert "Open Supply Agreement" in answer.notes[0].text


def test_a_counted_end_shows_what_it_was_counted_from(contracts):
    row = Talk(contracts)("Which contracts expire in the next 90 days?").rows[1]
    assert row.value.endswith(f"(1 year from {date.today() - timedelta(310)})")
    assert {one.path[-1] for one in row.quotations} == {"Term", "Effective Date"}


def test_contracts_without_a_liability_cap(contracts):
    assert set(cells(Talk(contracts)("Which contracts have no liability cap?"))) == {"Gone", "Counted", "Open"}


def test_working_days_compare_with_days(tmp_path):
    def policy(name, period):
        return policy_of(name, ("Grace period", f"You have a grace period of {period} after the due date."))

    corpus = corpus_of([policy("Short Policy", "10 working days"), policy("Long Policy", "25 working days")], tmp_path)
    assert list(cells(Talk(corpus)("which policies have a grace period over 30 days?"))) == ["Long"]


def test_an_amount_in_another_currency_is_named_and_not_listed(tmp_path):
    def policy(name, amount):
        return policy_of(name, ("Deductible", f"You pay a deductible of {amount} for each claim."))

    corpus = corpus_of([policy("Dollar Policy", "$100"), policy("Euro Policy", "€900")], tmp_path)
    answer = Talk(corpus)("which policies do not have a deductible over $500?")
    assert (list(cells(answer)), answer.notes[0].text) == (["Dollar"], "Stated in other units: Euro Policy.")


def test_a_follow_up_to_a_list_is_listed_too(talk):
    talk("Which policies cover dental care?")
    assert list(cells(talk("and childbirth?"))) == ["Tidewell"]
    assert cells(talk("which don't?"))["Larkspur"] == "excluded"


def test_a_follow_up_may_change_the_bound(many):
    talk = Talk(many)
    talk("which policies have a grace period over 30 days?")
    assert set(cells(talk("what about under 15 days?"))) == {"Plan5", "Plan10"}


def test_an_agreement_without_a_schema_is_listed_among_contracts(tmp_path):
    agreement = document_of("# Master Services Agreement\n\n## 1 Fees\n\nInvoices are payable within 45 days.")
    answer = Talk(corpus_of([agreement], tmp_path))("Which contracts have no liability cap?")
    assert [(row.title, row.finding) for row in answer.rows] == [("Master Services Agreement", "not_stated")]
