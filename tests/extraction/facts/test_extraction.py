import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.blocks import Box, Page, Run, Style
from doc2dial.core.document import Document, Section
from doc2dial.core.errors import ModelError
from doc2dial.extraction.facts import add_facts, load_schemas
from doc2dial.extraction.facts.candidates import Proposer
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.model import models_for
from doc2dial.extraction.facts.tokens import tokens_of
from tests.support.facts import facts_in, stated

CONTRACT = """# SUPPLY AGREEMENT

This Supply Agreement (the "Agreement") is entered into as of the 3rd day of May, 2014 (the "Effective Date") by and
between Oakline Tools, Inc., a Delaware corporation ("Supplier"), and Birch Retail LLC, a Texas company ("Buyer").

## 1. Term

This Agreement shall commence on the Effective Date and shall continue in effect for a period of three (3) years.
Thereafter this Agreement shall automatically renew for successive one (1) year terms unless either party gives
written notice of non-renewal at least sixty (60) days prior to the end of the then-current term.

## 2. Assignment

Neither party may assign this Agreement without the prior written consent of the other party.

## 3. Governing Law

This Agreement shall be governed by the laws of the State of New York.
"""


def test_a_contract():
    facts = facts_in(CONTRACT)
    wanted = {
        "party": ["Oakline Tools, Inc.", "Birch Retail LLC"],
        "agreement_date": ["2014-05-03"],
        "effective_date": ["2014-05-03"],
        "term": ["3 years"],
        "expiration_date": ["3 years"],
        "renewal_term": ["1 year"],
        "renewal_notice": ["60 days"],
        "governing_law": ["New York"],
        "anti_assignment": [None],
        "insurance": [],
        "liability_cap": [],
    }
    assert {relation: stated(facts, relation) for relation in wanted} == wanted
    assert {fact["subject"].upper() for fact in facts} == {"SUPPLY AGREEMENT"}


def test_a_chinese_contract_is_read_by_its_cues():
    facts = facts_in(
        "# 采购合同\n\n甲方：青禾商贸有限公司\n\n乙方：云溪机械有限公司\n\n本合同有效期为两年。双方适用香港法律。"
    )
    assert stated(facts, "party") == ["青禾商贸有限公司", "云溪机械有限公司"]
    assert (stated(facts, "term"), stated(facts, "governing_law")) == (["2 years"], ["Hong Kong"])


def test_each_article_of_a_bundle_is_the_subject_of_its_own_facts():
    sections = []
    for name, days in (("青禾安心终身寿险", 60), ("青禾附加住院医疗保险", 60), ("青禾附加意外伤害保险", 30)):
        head = Section(len(sections), (f"{name}条款",), "", level=0)
        text = f"未按期交费的，自次日起{days}日为宽限期。"
        sections += [head, Section(head.index + 1, (*head.path, "3 宽限期"), text, parent=head.index)]
    facts = add_facts(Document("bundle.pdf", "条款汇编", tuple(sections)), "insurance").facts
    assert [(fact.subject, fact.value) for fact in facts if fact.relation == "grace_period"] == [
        ("青禾安心终身寿险", "60 days"),
        ("青禾附加住院医疗保险", "60 days"),
        ("青禾附加意外伤害保险", "30 days"),
    ]


def test_the_tree_picks_what_is_read():
    filler = "本条说明一般事项。" * 500
    benefit = "被保险人身故，我们按保险金额给付身故保险金。"
    sections = (Section(0, ("1 总则",), filler + benefit), Section(1, ("2 保险责任",), benefit))
    relation = load_schemas()["insurance"].by_name["payment_amount"]
    assert {clause.section.index for clause in Clauses(Document("a", "", sections)).screened(relation)} == {1}


def test_a_sentence_broken_over_blocks_is_one_clause():
    text = "You are allowed a grace period of\nthirty days.\n(a) Next item"
    clauses = Clauses(Document("a", "", (Section(0, (), text),)))
    assert [clause.text for clause in clauses.all] == [
        "You are allowed a grace period of\nthirty days.",
        "(a) Next item",
    ]


def test_the_shipped_tagger_marks_the_object_of_the_right_relation():
    text = "We allow a grace period of 45 days, and the waiting period is 3 months."
    clauses = Clauses(Document("a", "", (Section(0, (), text),)))
    search = Proposer(clauses).propose(load_schemas()["insurance"].by_name["grace_period"])
    models_for(None)[0].tagger.tag(clauses, [search])
    assert {candidate.words: min(candidate.edges) > 0 for candidate in search.candidates} == {
        "45 days": True,
        "3 months": False,
    }


def test_tokens_take_their_boxes_from_the_page():
    run = Run(0, 10, Style(), Box(1, 0, 50, 100, 60))
    clauses = Clauses(Document("a", "", (Section(0, (), "grace days", runs=(run,)),), (Page(200, 100),)))
    tokens = tokens_of(clauses, clauses.all[0], models_for(None)[0].tagger.tokenizer)
    np.testing.assert_allclose(tokens.boxes, [[0, 500, 250, 600], [300, 500, 500, 600]], atol=1)


def test_no_schema_gives_no_facts():
    assert facts_in(CONTRACT, "none") == facts_in("# Soup\n\nSimmer the beans for 2 hours.") == []


def test_a_folder_that_is_no_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="holds no facts model"):
        facts_in(CONTRACT, model=tmp_path)
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(ModelError, match="Train it again"):
        facts_in(CONTRACT, model=tmp_path)


def test_extraction_imports_no_training_library():
    script = (
        "import sys; from doc2dial.extraction.pipeline import *;"
        f"assert extract('a.md', {CONTRACT.encode()!r}, Recipe()).facts;"
        "assert not {'torch', 'transformers', 'sklearn', 'lightgbm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


PIECES = [
    *CONTRACT.replace("\n", " ").split(". "),
    *(
        "grace period of ",
        "30 days",
        " if late",
        "宽限期为",
        "六十日",
        "给付身故保险金",
        "財政部令",
        "第3号",
        "《某法》",
    ),
    *("，", "。", ". ", ": ", "\n", " | ", "   ", "ﬃ", "İ", "⟦", " » ", "\x00", "\U0001f600"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=3), st.sampled_from(["insurance", "official", "contract"]))
def test_every_fact_lies_inside_its_clause_and_is_reproducible(parts, schema):
    sections = tuple(Section(n, (head,) if head else (), text) for n, (head, text) in enumerate(parts))
    document = add_facts(Document("a", "Title", sections), schema)
    for fact in document.facts:
        section = sections[fact.section]
        length = len(section.heading if fact.in_heading else section.text)
        for span in filter(None, (fact.object, fact.condition)):
            assert 0 <= fact.clause.start <= span.start < span.end <= fact.clause.end <= length
        assert 0.5 <= fact.confidence <= 1
    assert add_facts(replace(document, facts=()), schema) == document
