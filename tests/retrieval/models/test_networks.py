import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import BertConfig, BertModel, XLMRobertaConfig, XLMRobertaForSequenceClassification

from doc2dial.core.errors import ModelError
from doc2dial.core.models import session
from doc2dial.retrieval.models.export import export
from doc2dial.retrieval.models.inputs import TokenRole
from doc2dial.retrieval.models.networks import CrossEncoder, Encoder, Reader
from doc2dial.retrieval.models.transformer import Adapters
from doc2dial.retrieval.spans.prompts import ReaderMark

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
    reader = Reader(original[1], Adapters(frozen_layers=1, rank=4))
    for parameter in reader.trained().values():
        parameter.data = (0.1 * torch.randn_like(parameter)).half().float()
    return reader


def inputs(length):
    return torch.randn(1, length, WIDTH), torch.rand(1, length, len(ReaderMark))


def test_the_untrained_cross_encoder_scores_as_transformers_does(original):
    model, folder = original
    tokens = torch.randint(3, 50, (2, 17))
    ours = CrossEncoder(folder, Adapters(1, 4))(model.get_input_embeddings()(tokens), torch.ones(2, 17, len(TokenRole)))
    torch.testing.assert_close(ours, model(tokens).logits[:, 0], atol=1e-5, rtol=1e-4)


def test_padding_changes_nothing(reader):
    words, marks = inputs(12)
    spans, answerable = reader(words, marks, torch.arange(12)[None] >= 9)
    torch.testing.assert_close((spans[:, :9, :9], answerable), reader(words[:, :9], marks[:, :9]))


def test_a_saved_and_merged_reader_reads_alike(original, reader, tmp_path):
    reader.save(tmp_path)
    shown = inputs(11)
    torch.testing.assert_close(Reader.load(original[1], tmp_path).merge()(*shown), reader(*shown))


def test_a_reader_saved_by_the_first_release_loads(original, reader, tmp_path):
    reader.save(tmp_path)
    saved = load_file(tmp_path / "model.safetensors")
    old = {f"judge.{name}" if name.startswith(("layers", "score")) else name: saved[name].clone() for name in saved}
    save_file(old, tmp_path / "model.safetensors")
    shown = inputs(11)
    torch.testing.assert_close(Reader.load(original[1], tmp_path)(*shown), reader(*shown))


def test_the_export_agrees_at_other_lengths_than_it_was_traced_with(original, reader, tmp_path):
    reader.save(tmp_path)
    export("reader", original[1], tmp_path, tmp_path / "reader.onnx")
    for length in (5, 60):
        words, marks = inputs(length)
        exported = session(tmp_path / "reader.onnx").run(None, {"words": words.numpy(), "marks": marks.numpy()})
        for ours, exact in zip(exported, reader(words, marks), strict=True):
            np.testing.assert_allclose(ours, exact.detach(), atol=0.08)


@pytest.mark.parametrize("damaged", ["config.json", "model.safetensors"])
def test_a_damaged_reader_is_named(original, reader, tmp_path, damaged):
    reader.save(tmp_path)
    (tmp_path / damaged).write_text("nonsense")
    with pytest.raises(ModelError, match="holds no Reader"):
        Reader.load(original[1], tmp_path)


def test_the_untrained_encoder_pools_a_bert_as_sentence_transformers_does(tmp_path):
    model = BertModel(BertConfig(vocab_size=50, hidden_size=WIDTH, num_hidden_layers=2, num_attention_heads=2)).eval()
    model.save_pretrained(tmp_path)
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": false}')
    tokens = torch.randint(3, 50, (1, 12))
    padded = Encoder(tmp_path, Adapters(0, 4))(
        model.get_input_embeddings()(tokens), torch.ones(1, 12, len(TokenRole)), torch.arange(12)[None] >= 9
    )
    mean = model(tokens[:, :9]).last_hidden_state.mean(1)
    torch.testing.assert_close(padded[0], mean / mean.norm(), atol=1e-5, rtol=1e-4)
