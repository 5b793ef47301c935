from typer.testing import CliRunner

from doc2dial.cli.train import app


def test_names_are_left_out_even_where_one_document_writes_them_in_lower_case(tmp_path):
    texts = ["Ask about zorvath moorings, or see quillon at www.quillon.com.", *["We are Zorvath, the insurer."] * 2]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.md").write_text(text)
    assert CliRunner().invoke(app, ["words", str(tmp_path), "--out", str(tmp_path / "words")]).exit_code == 0
    stems = set((tmp_path / "words").read_text().split())
    assert {"moor", "insur"} <= stems
    assert stems.isdisjoint({"zorvath", "quillon"})
