import pytest

from doc2dial.core.errors import InputError
from doc2dial.core.text import is_chinese
from doc2dial.extraction.facts import facts_version, load_schemas, named_schema
from doc2dial.extraction.facts.schema_files import SHIPPED
from doc2dial.extraction.pipeline import extract
from doc2dial.extraction.recipe import Recipe
from tests.support.facts import facts_in, stated

POLICY = """# Acorn Health Plan

## Cover

The insured pays a premium for this policy. The grace period is 30 days.
After a deductible of $100, room rent is limited to $300 a day. There is no room rent limit above $900.

## Ambulance

We pay up to 80% of the fare.
"""


@pytest.mark.parametrize("name", ["insurance", "official", "contract"])
def test_a_shipped_schema_can_be_copied_and_speaks_both_languages(name, tmp_path):
    copy = tmp_path / f"{name}.toml"
    copy.write_bytes((SHIPPED / copy.name).read_bytes())
    schema = named_schema(str(copy))
    assert schema == load_schemas()[name]
    for relation in schema.relations:
        assert is_chinese(relation.label_zh)
        assert {is_chinese(question) for question in relation.asks} == {True, False}


def test_a_relation_added_with_cues_alone_yields_facts_beside_the_shipped_ones(tmp_path):
    before = facts_version(folders=[tmp_path])
    (tmp_path / "ours.toml").write_bytes(
        b'\xef\xbb\xbfextends = "insurance"\r\n[relations.room_rent]\r\ntype = "money"\r\ncues = ["Room Rent"]\r\n'
        b'[relations.ambulance]\r\ndescription = "What is paid for an ambulance."\r\ncues = ["ambulance"]\r\n'
    )
    facts = facts_in(POLICY, folders=[tmp_path])
    assert stated(facts, "room_rent") == ["300 USD"]
    assert stated(facts, "ambulance", "value", "clause") == [("80%", "We pay up to 80% of the fare.")]
    assert stated(facts, "grace_period") == ["30 days"]
    assert facts_version(folders=[tmp_path]) != before


def test_one_field_of_a_shipped_relation_can_be_changed(tmp_path):
    (tmp_path / "insurance.toml").write_text('extends = "insurance"\n[relations.grace_period]\nlabel = "Days of grace"')
    changed, shipped = (load_schemas(folders)["insurance"].by_name["grace_period"] for folders in ([tmp_path], []))
    assert (changed.label, changed.patterns) == ("Days of grace", shipped.patterns)


def test_a_new_kind_of_document_is_recognised_by_its_cues_in_either_script(tmp_path):
    (tmp_path / "lease.toml").write_text('[relations.deposit]\ntype = "money"\ncues = ["租賃押金"]', encoding="utf-8")
    assert stated(facts_in("租赁押金为叁仟元。", folders=[tmp_path]), "deposit") == ["3000 CNY"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("relations = [", "not valid"),
        ("", "no \\[relations"),
        ('extends = "nothing"', "extends 'nothing'"),
        ('[relations.a]\ncue = ["x"]', "unknown field 'cue'"),
        ('[relations.a]\ncues = "x"', "in the relation a"),
        ('[relations.a]\ncues = [" "]', "none may be blank"),
        ('[relations.a]\ncues = ["x"]\ntype = "colour"', "colour"),
        ('[relations.a]\ncues = ["x"]\ntype = "text"', "needs patterns"),
        ("[relations.a]\npatterns = ['(']", "no regular expression"),
        ('subject = "b"\n[relations.a]\ncues = ["x"]', "relation 'b'"),
    ],
)
def test_a_faulty_schema_is_named_with_its_fault(source, cause, tmp_path):
    (tmp_path / "bad.toml").write_text(source)
    with pytest.raises(InputError, match=cause) as raised:
        load_schemas([tmp_path])
    assert "bad.toml" in str(raised.value)


def test_an_unknown_schema_is_refused(tmp_path):
    with pytest.raises(InputError, match="contract, insurance, official"):
        named_schema("lease")
    with pytest.raises(InputError, match="cannot be read"):
        named_schema(str(tmp_path / "absent.toml"))


COVER = "The insured pays a premium under the policy. The waiting period is 30 days."


@pytest.mark.parametrize(
    ("text", "schema"),
    [
        (f"# Acorn Health Plan\n\n{COVER}", "insurance"),
        ("# Student Travel Cover\n\n" + f"{COVER} " * 12, "insurance"),
        (f"# Oakline College Student Handbook\n\n## Health\n\n{COVER}", None),
        (f"# A Guide to Your Tax Return\n\n## Health premiums\n\n{COVER} The premium is not taxable.", None),
        (f"# Oakline College\n\n{'Lectures begin at nine, and the library closes at ten. ' * 400}{COVER}", None),
        ("# 青禾学院学生手册\n\n学生自愿投保，保险费由被保险人承担。", None),
    ],
    ids=["policy", "student policy", "handbook", "tax guide", "a passing mention", "Chinese handbook"],
)
def test_a_document_that_only_mentions_insurance_gets_no_schema(text, schema):
    assert extract("sample.md", text.encode(), Recipe()).schema == schema


def test_a_schema_with_cues_of_its_own_is_not_held_to_those_of_its_base(tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "insurance"\ncues = ["premium", "insured"]')
    text = f"# Student Handbook\n\n{COVER}"
    assert extract("sample.md", text.encode(), Recipe(None, (tmp_path,))).schema == "ours"
