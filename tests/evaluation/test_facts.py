import json

import pytest
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.errors import InputError
from doc2dial.evaluation.facts import Found, Label, evaluate, tally
from doc2dial.extraction.recipe import Recipe


def found(*values):
    return [Found(value, f"It is {value}.", value) for value in values]


def test_values_must_be_equal_and_count_once():
    counts = tally([Label("term", "1 year")], found("12 months", "1 year", "2 years"))
    assert (counts["right"], counts["found"], counts["wanted"]) == (1, 2, 1)


def test_names_need_only_be_alike():
    counts = tally([Label("party", "Oakline Tools Inc."), Label("party", "Birch")], found("OAKLINE TOOLS", "Beech"))
    assert (counts["right"], counts["equal"]) == (1, 0)


def test_a_span_may_match_the_clause_but_each_label_only_once():
    assert tally([Label("note", span="It is late")], found("late", "late"))["right"] == 1


def test_the_command_scores_only_the_relations_labelled(tmp_path):
    (tmp_path / "a.txt").write_text("The grace period is 30 days. The waiting period is 9 days. The excess is $5.")
    labels = {"relations": ["waiting_period"], "facts": [{"relation": "grace_period", "value": "30 days"}]}
    (tmp_path / "a.json").write_text(json.dumps(labels), encoding="utf-8-sig")
    result = CliRunner().invoke(app, ["evaluate", "facts", str(tmp_path), "--schema", "insurance", "--json"])
    figures = json.loads(result.stdout)
    assert (figures["f1"], figures["precision"], figures["recall"]) == (66.7, 50, 100)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [(None, "No document has labels"), ("{", "not valid"), ('{"facts": [{"relation": "a"}]}', "neither a value")],
)
def test_faulty_labels_are_refused(labels, cause, tmp_path):
    (tmp_path / "a.txt").write_text("Words.")
    if labels:
        (tmp_path / "a.json").write_text(labels)
    with pytest.raises(InputError, match=cause):
        evaluate([tmp_path], Recipe())
