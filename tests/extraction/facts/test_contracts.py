import pytest

from tests.support.facts import facts_in, stated


def contract(body):
    return facts_in(f"# Services Agreement\n\n## 1. Terms\n\n{body}", "contract")


EXCLUSION = "In no event shall either party be liable for any indirect or consequential damages."


@pytest.mark.parametrize(
    ("sentence", "cap"),
    [
        ("The Supplier's total liability shall not exceed $250,000.", ("$250,000", "250000 USD", "Supplier")),
        (
            "Each party's aggregate liability is limited to the fees paid in the previous 12 months.",
            ("the fees paid in the previous 12 months", None, "Each party"),
        ),
        (
            "The liability of Oakline will not exceed the greater of £5,000 or the charges paid, even if negligent.",
            ("the greater of £5,000 or the charges paid", None, "Oakline"),
        ),
        ("乙方的赔偿责任总额不超过人民币五十万元。", ("人民币五十万元", "500000 CNY", "乙方")),
        ("乙方承担的赔偿责任以甲方已支付的服务费为限。", ("甲方已支付的服务费", None, "乙方")),
    ],
)
def test_a_liability_cap_is_an_amount_or_a_formula(sentence, cap):
    assert stated(contract(sentence), "liability_cap", "object", "value", "about") == [cap]


@pytest.mark.parametrize(
    "sentence",
    [
        EXCLUSION,
        "We are not liable for any damages, including but not limited to loss of revenue or the cost of cover.",
        "The Supplier shall maintain liability insurance in excess of $1,000,000.",
        "任何一方均不对间接损失承担赔偿责任。",
    ],
)
def test_what_sets_no_amount_is_no_cap(sentence):
    assert stated(contract(sentence), "liability_cap") == []


def test_excluded_damages_are_a_relation_of_their_own():
    assert stated(contract(EXCLUSION), "damages_exclusion", "object") == ["indirect or consequential damages"]


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("This Agreement shall continue in perpetuity.", ["perpetual"]),
        ("The term of this Agreement is perpetual.", ["perpetual"]),
        ("This Agreement will remain in force until terminated by either party.", ["perpetual"]),
        ("本协议自双方签字之日起长期有效。", ["perpetual"]),
        ("Oakline grants Birch a perpetual licence under this Agreement.", []),
        ("This Agreement shall continue for a period of two (2) years, and thereafter until terminated.", ["2 years"]),
    ],
)
def test_a_term_can_be_perpetual(body, values):
    assert stated(contract(body), "term") == values


@pytest.mark.parametrize(
    ("sentence", "relation", "value", "about"),
    [
        ("Birch may terminate on a change of control of Oakline.", "change_of_control", None, None),
        ("The Supplier shall defend and indemnify the Buyer against all claims.", "indemnity", None, "Supplier"),
        ("Each party shall keep the other's information strictly confidential.", "confidentiality", None, None),
        ("The confidentiality obligations survive for five years.", "confidentiality", "5 years", None),
        ("Invoices are payable within 45 days of receipt.", "payment_terms", "45 days", None),
        ("Neither party is liable for delay caused by events beyond its control.", "force_majeure", None, None),
        (
            "The Customer may terminate this Agreement at any time without cause upon sixty (60) days written notice.",
            "termination_for_convenience",
            "60 days",
            "Customer",
        ),
        (
            "This Agreement shall automatically renew for successive one (1) year terms unless either party gives "
            "written notice of non-renewal at least ninety (90) days prior to the end of the then-current term.",
            "renewal_notice",
            "90 days",
            "either party",
        ),
    ],
)
def test_a_clause_gives_its_fact_and_whom_it_binds(sentence, relation, value, about):
    assert stated(contract(sentence), relation, "value", "about") == [(value, about)]


def test_numbered_clauses_that_run_on_in_one_paragraph_are_apart():
    facts = contract("The Buyer orders in writing. 1.2 Invoices are payable within 45 days of receipt.")
    assert stated(facts, "payment_terms", "clause") == ["1.2 Invoices are payable within 45 days of receipt."]


SERVICES = """# 技术服务合同

委托方（甲方）：青禾商贸有限公司

受托方（乙方）：云溪软件（杭州）有限公司

## 第一条 合同期限

本合同有效期为两年，自2025年3月1日起至2027年2月28日止。合同期满前30日内任何一方未提出书面异议的，本合同自动续期一年。

## 第二条 付款

甲方应在收到发票后15个工作日内支付服务费。甲方逾期付款的，每日按应付金额的0.05%向乙方支付违约金。

## 第三条 保密

双方应对在合作中知悉的商业秘密严格保密。保密期限为本合同终止后三年。

## 第四条 责任

因乙方侵权导致第三方向甲方索赔的，乙方应赔偿甲方的全部损失。除此之外，乙方的赔偿责任不超过合同总金额。

## 第五条 解除与转让

任何一方提前60日书面通知对方，可以解除本合同。未经甲方同意，乙方不得转让本合同。乙方控制权发生变更的，甲方有权解除本合同。

## 第六条 其他

因不可抗力不能履行合同的，部分或全部免除责任。本合同适用中华人民共和国法律。

签订日期：2025年2月20日
"""

LEASE = """# 房屋租赁合同

出租人：王小青

承租人：云溪软件有限公司

一、租赁期限自2024年6月1日至2025年5月31日，共计12个月。

二、租金每月5000元，承租人应于每月5日前支付。

三、未经出租人同意，承租人不得转租。

四、本合同一式两份。

2024年5月20日
"""


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            SERVICES,
            {
                "party": ["青禾商贸有限公司", "云溪软件（杭州）有限公司"],
                "agreement_date": ["2025-02-20"],
                "effective_date": ["2025-03-01"],
                "term": ["2 years"],
                "expiration_date": ["2027-02-28"],
                "renewal_term": ["1 year"],
                "renewal_notice": ["30 days"],
                "payment_terms": ["15 working days"],
                "liquidated_damages": [None],
                "confidentiality": [None, "3 years"],
                "indemnity": [None],
                "liability_cap": [None],
                "termination_for_convenience": ["60 days"],
                "anti_assignment": [None],
                "change_of_control": [None],
                "force_majeure": [None],
                "governing_law": ["People's Republic of China"],
            },
        ),
        (
            LEASE,
            {
                "party": ["王小青", "云溪软件有限公司"],
                "agreement_date": ["2024-05-20"],
                "effective_date": ["2024-06-01"],
                "term": ["12 months"],
                "expiration_date": ["2025-05-31"],
                "payment_terms": [None],
                "anti_assignment": [None],
            },
        ),
    ],
    ids=["services", "lease"],
)
def test_a_chinese_contract_gives_its_terms_and_no_others(text, wanted):
    facts = facts_in(text)
    assert {fact["relation"]: stated(facts, fact["relation"]) for fact in facts[1:]} == wanted
    assert facts[0]["relation"] == "document_name"
