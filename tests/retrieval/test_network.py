import numpy as np
import pytest
import torch
from transformers import XLMRobertaConfig, XLMRobertaForSequenceClassification

from doc2dial.core.errors import ModelError
from doc2dial.core.models import session
from doc2dial.retrieval.export import export
from doc2dial.retrieval.network import Judge, Reader, ReaderConfig
from doc2dial.retrieval.prompts import Mark

WIDTH = 32


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    torch.manual_seed(0)
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 64}
    config = XLMRobertaConfig(vocab_size=50, num_labels=1, initializer_range=0.1, **sizes)
    model, folder = XLMRobertaForSequenceClassification(config).eval(), tmp_path_factory.mktemp("backbone")
    model.save_pretrained(folder)
    return model, folder


@pytest.fixture
def reader(original):
    torch.manual_seed(1)
    reader = Reader(Judge.load(original[1]), ReaderConfig(frozen_layers=1, rank=4))
    for parameter in reader.trained().values():
        parameter.data = (0.1 * torch.randn_like(parameter)).half().float()
    return reader


def inputs(length):
    return torch.randn(1, length, WIDTH), torch.rand(1, length, len(Mark))


def test_the_judge_scores_as_transformers_does(original):
    model, folder = original
    pieces = torch.randint(3, 50, (2, 17))
    ours = Judge.load(folder)(model.get_input_embeddings()(pieces))
    torch.testing.assert_close(ours, model(pieces).logits[:, 0], atol=1e-5, rtol=1e-4)


def test_padding_changes_nothing(reader):
    words, marks = inputs(12)
    spans, answerable = reader(words, marks, torch.arange(12)[None] >= 9)
    torch.testing.assert_close((spans[:, :9, :9], answerable), reader(words[:, :9], marks[:, :9]))


def test_a_saved_and_merged_reader_reads_alike(original, reader, tmp_path):
    reader.save(tmp_path)
    shown = inputs(11)
    torch.testing.assert_close(Reader.load(Judge.load(original[1]), tmp_path).merge()(*shown), reader(*shown))


def test_the_export_agrees_at_other_lengths_than_it_was_traced_with(original, reader, tmp_path):
    reader.save(tmp_path)
    export(original[1], tmp_path, tmp_path / "reader.onnx")
    for length in (5, 60):
        words, marks = inputs(length)
        exported = session(tmp_path / "reader.onnx").run(None, {"words": words.numpy(), "marks": marks.numpy()})
        for ours, exact in zip(exported, reader(words, marks), strict=True):
            np.testing.assert_allclose(ours, exact.detach(), atol=0.08)


@pytest.mark.parametrize("damaged", ["config.json", "model.safetensors"])
def test_a_damaged_reader_is_named(original, reader, tmp_path, damaged):
    reader.save(tmp_path)
    (tmp_path / damaged).write_text("nonsense")
    with pytest.raises(ModelError, match="holds no reader"):
        Reader.load(Judge.load(original[1]), tmp_path)
