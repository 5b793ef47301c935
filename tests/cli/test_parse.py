import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.errors import InputError
from doc2dial.samples import write_samples


def parse(*words):
    return CliRunner().invoke(app, ["parse", *map(str, words)], catch_exceptions=False)


def test_a_bad_file_is_named_and_the_others_go_on_in_order(tmp_path):
    samples = write_samples(tmp_path)[:2]
    (tmp_path / "torn.pdf").write_bytes(samples[0].read_bytes()[:300])
    result = parse(samples[0], tmp_path / "torn.pdf", tmp_path / "absent.pdf", samples[1], "--json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 1
    assert "torn.pdf: " in result.stderr and "absent.pdf: No such file" in result.stderr
    assert [each["source"] for each in found] == [path.name for path in samples]
    assert all(each["headings"] and each["sections"] and each["facts"] for each in found)


def test_markdown_reads_back_as_the_same_document(tmp_path):
    source = (
        "# Plan\n\n## 1. Fees \\<b>\n\n\\# 5 \\* 3 \\[a](b)\n\n| A | B |\n|-|-|\n| x \\| y | |\n\n### Late\n\n2. No\n"
    )
    (tmp_path / "a.md").write_text(source)
    (tmp_path / "b.md").write_text(parse(tmp_path / "a.md", "--markdown", "--schema", "none").stdout)
    lines = parse(tmp_path / "a.md", tmp_path / "b.md", "--json", "--schema", "none").stdout.splitlines()
    first, second = (json.loads(line)["sections"] for line in lines)
    assert first == second
    assert first[-1]["path"] == ["1. Fees <b>", "Late"]


def test_a_drawing_never_replaces_its_file(tmp_path):
    sample = write_samples(tmp_path)[0]
    before = sample.read_bytes()
    assert parse(sample, "--draw", sample).exit_code == 2
    assert "p. 1" in parse(sample, "--draw", tmp_path / "drawn.pdf", "--schema", "none").stdout
    assert sample.read_bytes() == before and (tmp_path / "drawn.pdf").read_bytes().startswith(b"%PDF")


def test_the_command_imports_nothing_costly_until_it_is_needed():
    code = "import sys, doc2dial.cli.main; print(*{'numpy', 'sqlalchemy', 'pydantic', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_folder_and_an_unknown_schema_are_each_named_once(tmp_path):
    assert "This is a folder" in parse(tmp_path).stderr
    with pytest.raises(InputError, match="no schema"):
        parse("a.txt", "b.txt", "--schema", "absent")
