import pytest

from tests.support.facts import facts_in, stated


def policy(body):
    return facts_in(f"# Acorn Health Plan\n\n{body}", "insurance")


@pytest.mark.parametrize(
    ("body", "waits"),
    [
        ("The waiting period is 30 days.", [("30 days", None)]),
        ("The waiting period for pre-existing diseases is 36 months.", [("36 months", "pre-existing diseases")]),
        ("Back injuries are covered after a waiting period of 48 months.", [("48 months", "Back injuries")]),
        (
            "There is a waiting period of 30 days for illness and a waiting period of 9 months for maternity.",
            [("30 days", "illness"), ("9 months", "maternity")],
        ),
        (
            "## Limits\n\n| Treatment | Waiting period |\n|-|-|\n| Dental | 6 months |\n| Optical | 6 months |",
            [("6 months", "Dental"), ("6 months", "Optical")],
        ),
        ("## Cataract waiting period\n\nThe waiting period is 2 years.", [("2 years", "Cataract")]),
        ("## 4 Maternity Benefit\n\nThe waiting period is 9 months.", [("9 months", "Maternity Benefit")]),
        ("本合同的等待期为30天，既往症的等待期为180天。", [("30 days", None), ("180 days", "既往症")]),
    ],
)
def test_a_wait_says_what_it_is_for_and_its_subject_is_the_product(body, waits):
    facts = policy(body)
    assert stated(facts, "waiting_period", "value", "about") == waits
    assert set(stated(facts, "waiting_period", "subject")) == {"Acorn Health Plan"}


def test_a_notice_says_of_what_and_an_excess_for_what():
    facts = policy("You must notify us within 48 hours of admission to hospital. The excess for subsidence is £1,000.")
    assert stated(facts, "claim_notice_period", "about") == ["admission to hospital"]
    assert stated(facts, "deductible", "about") == ["subsidence"]


@pytest.mark.parametrize(
    "illustration",
    [
        "For example, take a deductible of $900.",
        "Suppose that you crash. Your deductible is $900.",
        "Mr Tan, aged 40, buys this plan with a deductible of $900.",
        "You may choose another (for example, a deductible of $900).",
        "## Example\n\nThe deductible is $900.",
        "## Benefit illustration\n\n| Item | Amount |\n|-|-|\n| Deductible | $900 |",
        "例如，免赔额为900元。",
        "王先生今年30岁，投保本产品，免赔额为900元。",
    ],
)
def test_an_example_is_no_fact(illustration):
    assert stated(policy(f"## Terms\n\nThe deductible is $250.\n\n{illustration}"), "deductible") == ["250 USD"]


def test_the_paragraph_after_an_example_is_read_again():
    facts = policy("For example, take a deductible of $900.\n\nThe deductible is $250.")
    assert stated(facts, "deductible") == ["250 USD"]
