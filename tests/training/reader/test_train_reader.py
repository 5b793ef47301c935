import pytest
from typer.testing import CliRunner

from doc2dial.cli.train.reader import app
from doc2dial.core.errors import InputError
from doc2dial.retrieval.spans.reader import read
from doc2dial.training.reader.labels import Asked, Labelled, Marked, write_labelled
from doc2dial.training.reader.train import train_reader

TEXT = "Zip is red. Zap is blue."


def test_the_command_teaches_the_reader_a_new_habit(tmp_path, monkeypatch):
    question = "What colour is Zip?"
    assert "Zap" not in read(question, TEXT).span.of(TEXT)
    monkeypatch.setenv("DOC2DIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("doc2dial.training.reader.train._BATCH_TOKENS", 30)
    write_labelled(tmp_path / "labels.jsonl", [Labelled(TEXT, (Asked(question, (Marked("Zap", 12),)),))])
    arguments = [str(tmp_path / "labels.jsonl"), "--out", str(tmp_path / "model"), "--share", "14"]
    assert CliRunner().invoke(app, [*arguments, "--learning-rate", "0.001"], catch_exceptions=False).exit_code == 0
    assert read(question, TEXT, model=tmp_path / "model").span.of(TEXT) == "Zap"
    assert {path.name for path in (tmp_path / "model").iterdir()} == {"config.json", "model.safetensors"}


def test_files_without_answers_are_refused(tmp_path):
    write_labelled(tmp_path / "labels.jsonl", [Labelled(TEXT, (Asked("Why?"),))])
    with pytest.raises(InputError, match="no question with an answer"):
        train_reader({tmp_path / "labels.jsonl": 1}, tmp_path / "model")
