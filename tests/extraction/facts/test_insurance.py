import pytest

from tests.support.facts import facts_in, stated


def policy(body):
    return facts_in(f"# Acorn Life Plan\n\n{body}", "insurance")


@pytest.mark.parametrize(
    ("sentence", "relation", "value"),
    [
        ("This policy has a 31-day grace period.", "grace_period", "31 days"),
        ("逾期未交保险费的，自次日零时起六十日为宽限期。", "grace_period", "60 days"),
        ("保費到期未交時，自通知翌日起三十日內為寬限期間。", "grace_period", "30 days"),
        ("Back injuries are covered after a waiting period of 48 months.", "waiting_period", "48 months"),
        ("You have a 21 day cooling off period.", "free_look_period", "21 days"),
        ("You may reinstate this policy within three years after it lapses.", "reinstatement_period", "3 years"),
        ("You must tell us about any claim within 30 days of coming home.", "claim_notice_period", "30 days"),
        ("We give our decision on your claim within 10 business days.", "claim_decision_period", "10 working days"),
        ("We will pay you within 20 days after we receive proof of loss.", "claim_payment_period", "20 days"),
        ("Any suit against us must be started within one year after the loss.", "limitation_period", "1 year"),
        ("We cannot contest this policy once it has run for two years.", "incontestability_period", "2 years"),
        ("Nothing is due for suicide in the first 13 months.", "suicide_exclusion_period", "13 months"),
        ("借款金额最高不超过现金价值的百分之七十。", "loan_limit", "70%"),
        ("本合同的基本保险金额为人民币壹拾万元。", "sum_insured", "100000 CNY"),
        ("An excess of £250 applies to each claim.", "deductible", "250 GBP"),
        ("本产品的投保年龄为18至60周岁。", "insured_age", "18-60 years"),
        ("This policy is issued by Acorn Mutual Insurance Company.", "insurer", "Acorn Mutual Insurance Company"),
    ],
)
def test_a_sentence_gives_its_fact(sentence, relation, value):
    assert stated(policy(f"## Terms\n\n{sentence}"), relation, "value", "clause") == [(value, sentence)]


@pytest.mark.parametrize(
    "sentence",
    [
        "No waiting period applies to accidents in the first 30 days.",
        "There is no 30-day waiting period on renewal.",
        "续保的，无30日的等待期。",
        "The waiting period is shown in your schedule.",
    ],
)
def test_a_waiting_period_that_is_denied_or_not_stated_is_no_fact(sentence):
    assert stated(policy(f"## Waiting period\n\n{sentence}"), "waiting_period") == []


def test_conditions_stay_with_their_values():
    facts = policy("## Premiums\n\nThe grace period is 15 days if paid monthly, otherwise 30.")
    assert stated(facts, "grace_period", "object", "value", "condition") == [
        ("15 days", "15 days", "if paid monthly"),
        ("30", "30 days", "otherwise"),
    ]


def test_a_chinese_condition_comes_before_its_value():
    facts = policy("## 理赔\n\n我们在5日内作出核定；情形复杂的，在30日内作出核定。")
    assert stated(facts, "claim_decision_period", "value", "condition") == [("5 days", None), ("30 days", "情形复杂的")]


def test_one_sentence_carries_several_relations():
    facts = policy("## Terms\n\nA grace period of 30 days applies, and there is a waiting period of 90 days.")
    assert (stated(facts, "grace_period"), stated(facts, "waiting_period")) == (["30 days"], ["90 days"])


def test_a_table_cell_takes_its_relation_from_its_column_and_its_condition_from_its_row():
    table = (
        "| Mode | Grace period | Waiting period |\n|---|---|---|\n"
        "| Yearly | 30 days | 90 days |\n| Quarterly | 30 days | None |\n| Monthly | 15 days | None |"
    )
    facts = policy(f"## Schedule\n\n{table}")
    assert stated(facts, "grace_period", "condition", "value") == [
        ("Yearly", "30 days"),
        ("Quarterly", "30 days"),
        ("Monthly", "15 days"),
    ]
    assert stated(facts, "waiting_period") == ["90 days"]


def test_a_table_of_labels_and_values():
    facts = policy("## Schedule\n\n| Item | Detail |\n|---|---|\n| Sum insured | $50,000 |\n| Deductible | $500 |")
    assert stated(facts, "sum_insured", "value", "condition") == [("50000 USD", None)]
    assert stated(facts, "deductible") == ["500 USD"]


def test_a_value_in_a_heading_is_a_fact_but_a_heading_is_no_clause():
    facts = policy(
        "## 3 What is not covered\n\nWe do not cover damage by moths.\n\n## 30-day waiting period\n\nSee above."
    )
    assert stated(facts, "waiting_period", "object") == ["30-day"]
    assert stated(facts, "exclusion", "object") == ["We do not cover damage by moths."]


def test_benefit_wording_is_parted_into_condition_amount_and_termination():
    facts = policy("## 保险责任\n\n若被保险人因意外伤害身故，我们按基本保险金额给付身故保险金，本合同终止。")
    assert stated(facts, "payment_condition", "object") == ["若被保险人因意外伤害身故"]
    assert stated(facts, "payment_amount", "object") == ["我们按基本保险金额给付身故保险金"]
    assert stated(facts, "termination", "object") == ["本合同终止"]


def test_the_subject_is_the_nearest_rider_else_the_product():
    facts = policy(
        "## 1 General\n\nThe waiting period is 30 days.\n\n"
        "Under the Harbour Cancer Rider, the waiting period is 180 days.\n\n"
        "## 2 Maternity Rider\n\n### 2.1 Start\n\nThe waiting period is 30 days."
    )
    assert stated(facts, "waiting_period", "subject", "value") == [
        ("Acorn Life Plan", "30 days"),
        ("Harbour Cancer Rider", "180 days"),
        ("Maternity Rider", "30 days"),
    ]


@pytest.mark.parametrize(
    ("body", "relation", "values"),
    [
        ("The grace period of this policy is 30 days.", "grace_period", ["30 days"]),
        ("There is no grace period, and cover ends 10 days after notice.", "grace_period", []),
        ("We cover fees up to the sum insured of £7,500.", "sum_insured", ["7500 GBP"]),
        ("## Cover\n\nWe cover vets' fees to £7,500.", "coverage", ["vets' fees to £7,500"]),
        ("## 保险金额\n\n年度免赔额为五千元。", "sum_insured", []),
        (
            "## 第一條\n\n要保書及批註，均為本契約的構成部分。\n\n## 第二條\n\n本契約保險金額為壹萬元。",
            "payment_amount",
            [],
        ),
        ("## What we do not cover\n\n- Routine vaccinations.", "exclusion", [None]),
        ("| 计划 | 保险金额（万元） |\n|-|-|\n| 计划一 | 50 |", "sum_insured", ["500000 CNY"]),
        ("| Plan | Deductible ($) |\n|-|-|\n| Gold | 1,500 |", "deductible", ["1500 USD"]),
        ("| Plan | Waiting period (days) |\n|-|-|\n| Gold | 60 |", "waiting_period", ["60 days"]),
    ],
)
def test_everyday_wordings_and_units_in_headers(body, relation, values):
    assert stated(policy(body), relation) == values


@pytest.mark.parametrize(
    ("body", "condition"),
    [
        ("| Plan | Waiting period |\n|-|-|\n| Gold | 60 days |", "Gold"),
        ("For illness the waiting period is 14 days.", "For illness"),
    ],
)
def test_a_condition_is_only_its_own_words(body, condition):
    assert stated(policy(body), "waiting_period", "condition") == [condition]


def test_a_title_sheds_its_packaging():
    assert stated(facts_in("# Acorn Travel Plus Policy Wording", "insurance"), "product_name") == ["Acorn Travel Plus"]


def test_a_short_policy_with_a_title_keeps_its_conditions():
    facts = policy("如果被保险人在满期日仍然生存，我方将给付满期保险金。")
    assert stated(facts, "payment_condition", "object") == ["如果被保险人在满期日仍然生存"]


@pytest.mark.parametrize(
    ("sentence", "relation", "value"),
    [
        ("You must have been insured for six months before you can claim for a hernia.", "waiting_period", "6 months"),
        ("You pay the first £75 of every claim.", "deductible", "75 GBP"),
    ],
)
def test_the_tagger_finds_what_no_pattern_says(sentence, relation, value):
    assert stated(policy(f"## Terms\n\n{sentence}"), relation, "value", "confidence") == [(value, 0.6)]
