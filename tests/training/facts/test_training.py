import json
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import BertConfig, BertModel, BertTokenizer
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.document import Document, Section
from doc2dial.core.errors import InputError
from doc2dial.core.values import find_values
from doc2dial.extraction.facts import facts_version, load_schemas
from doc2dial.extraction.facts.clauses import Clauses
from doc2dial.extraction.facts.model import WEIGHTS, models_for
from doc2dial.extraction.facts.network import RelationTagger
from doc2dial.extraction.facts.tokens import batch_of, tokens_of
from doc2dial.extraction.models.layout_bert import new_backbone
from doc2dial.extraction.recipe import Recipe
from doc2dial.training.facts.generated import generate
from doc2dial.training.facts.scorers import best_threshold
from doc2dial.training.facts.tagger import TaggerPlan
from doc2dial.training.facts.train import train
from tests.support.facts import facts_in, stated

SCHEMA = 'extends = "insurance"\n[relations.own_fee]\ntype = "money"\ncues = ["fee"]\n'


def lease(own, other):
    return f"The landlord's fee is ${other}.\n\nWhatever the fee, the tenant bears ${own}. The grace period is 9 days."


def test_labels_teach_a_relation_what_its_cues_cannot(tmp_path):
    (schema := tmp_path / "lease.toml").write_text(SCHEMA)
    (data := tmp_path / "data").mkdir()
    for n in range(60):
        (data / f"{n}.txt").write_text(lease(100 + n, 500 + n))
        (data / f"{n}.json").write_text(json.dumps({"facts": [{"relation": "own_fee", "value": f"{100 + n} USD"}]}))
    model = tmp_path / "model"
    options = ["--out", str(model), "--schema", str(schema), "--steps", "3", "--folds", "2", "--ablations"]
    result = CliRunner().invoke(app, ["train", "facts", str(data), *options])
    report = json.loads(result.stdout)
    assert report["held_out_f1"] == report["ablations"]["without the tagger"]["data en"] == 100
    assert report["ablations"]["the patterns alone"]["data en"] < 70
    assert stated(facts_in(lease(7, 8), str(schema)), "own_fee") == ["8 USD", "7 USD"]
    facts = facts_in(lease(7, 8), str(schema), model=model)
    assert (stated(facts, "own_fee"), stated(facts, "grace_period")) == (["7 USD"], ["9 days"])
    assert facts_version(model=model) != facts_version()
    assert not (model / "checkpoints").exists()


def test_the_full_size_trains_on_a_pretrained_backbone_from_cues_alone(tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "fee", "the"]
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(words), **shape)).save_pretrained(backbone := tmp_path / "backbone")
    BertTokenizer({word: row for row, word in enumerate(words)}).save_pretrained(backbone)
    (schema := tmp_path / "fees.toml").write_text('[relations.fee]\ntype = "money"\ncues = ["fee"]')
    (data := tmp_path / "data").mkdir()
    (data / "a.txt").write_text("The fee is $5.")
    train([data], model := tmp_path / "model", Recipe(str(schema)), TaggerPlan(steps=2, backbone=str(backbone)))
    assert models_for(model)[0].config.from_cues == ["fees/fee/money/en"]
    assert stated(facts_in("The fee is $9.", str(schema), model=model), "fee") == ["9 USD"]


def test_training_with_nothing_to_learn_is_refused(tmp_path):
    (schema := tmp_path / "notes.toml").write_text('[relations.note]\ncues = ["note"]')
    (tmp_path / "a.txt").write_text("Take note.")
    with pytest.raises(InputError, match="nothing to learn"):
        train([tmp_path], tmp_path / "model", Recipe(str(schema)), TaggerPlan())


@pytest.mark.parametrize("language", ["en", "zh"])
def test_generated_sentences_mark_values_and_subjects(language):
    sentences = list(generate(load_schemas()["insurance"], language, Random(0)))
    spans = [(label, span.of(sentence.text)) for sentence in sentences for label, span in sentence.spans]
    assert all(find_values(f"aged {words}" if "age" in label else words) for label, words in spans if label != "S")
    assert {"S", "O-grace_period", "O-sum_insured"} <= {label for label, _ in spans}
    assert any(len({label for label, _ in sentence.spans} - {"S"}) > 1 for sentence in sentences)


def test_a_threshold_moves_only_for_evidence():
    assert best_threshold([]) == -0.5
    assert best_threshold([(0.0, False)] * 50 + [(2.0, True)] * 50) > 0


def test_the_shipped_onnx_is_the_torch_model_whatever_the_padding():
    (model,) = models_for(None)
    backbone = new_backbone(BertConfig(**model.config.backbone).to_dict())
    network = RelationTagger(backbone, len(model.tagger.scheme.tags), model.config.layout_step).eval()
    network.load_state_dict(load_file(WEIGHTS / "tagger.safetensors"))
    clauses = Clauses(
        Document("a", "", (Section(0, (), "宽限期为60日。\nThis Agreement runs for two more years than that."),))
    )
    short, long = (tokens_of(clauses, clause, model.tagger.tokenizer) for clause in clauses.all)
    with torch.no_grad():
        alone = network(**{name: torch.as_tensor(array) for name, array in batch_of([short]).items()})[0]
    padded = model.tagger.network.run(None, batch_of([short, long]))[0][0, : len(short.ids)]
    np.testing.assert_allclose(padded, alone, atol=0.05)
