import json

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer
from typer.testing import CliRunner

from doc2dial.cli.train.structure import app
from doc2dial.core.blocks import Block, Bookmark, Reading
from doc2dial.core.errors import InputError
from doc2dial.evaluation.labelled import LabelledDocument
from doc2dial.extraction.models.chunks import pack
from doc2dial.extraction.structure import build_document, structure_version
from doc2dial.extraction.structure.model import SHIPPED, load_model
from doc2dial.training.structure import network
from doc2dial.training.structure.examples import balanced, examples_of
from doc2dial.training.structure.plan import StructurePlan, check
from doc2dial.training.structure.pretraining import draw_texts, text_of
from doc2dial.training.structure.run import train_networks, train_structure
from doc2dial.training.structure.words import word_vectors

FISH = ["cod", "hake", "ling", "sole", "bass", "dab", "eel", "ray", "pike", "carp"]


def log(seed):
    """A house style that the shipped model has never met: the headings are the sentences that start with "entry"."""
    random, lines = np.random.default_rng(seed), []
    for _ in range(8):
        lines.append(f"entry about the {' and '.join(random.choice(FISH, 2))} that we landed.")
        lines += [f"We sold the {' and '.join(random.choice(FISH, 3))} at noon." for _ in range(random.integers(1, 4))]
    headings = [Bookmark(line, 1, 1) for line in lines if line.startswith("entry")]
    return LabelledDocument(Reading(f"log{seed}.txt", tuple(map(Block, lines))), headings, "")


def headings(document, model):
    return [section.heading for section in build_document(document.reading, model).sections if section.path]


def test_the_command_teaches_the_shipped_model_a_new_style(tmp_path):
    for reading, claims, _ in map(log, range(9)):
        (tmp_path / reading.source).write_text("\n\n".join(block.text for block in reading.blocks))
        labels = {"title": "", "headings": [claim._asdict() for claim in claims]}
        (tmp_path / reading.source).with_suffix(".json").write_text(json.dumps(labels))
    out, unseen = tmp_path / "model", log(99)
    result = CliRunner().invoke(
        app, [str(tmp_path), "--out", str(out), "--steps", "120", "--batch", "2", "--workers", "1"]
    )
    assert result.exit_code == 0, result.output
    assert headings(unseen, None) == []
    assert headings(unseen, out) == [claim.text for claim in unseen.headings]
    assert structure_version(out) != structure_version()
    assert not (out / "checkpoints").exists()


def test_the_same_seed_gives_the_same_network(tmp_path):
    examples, plan = (
        list(examples_of([log(0), log(1), log(2)], 0)),
        StructurePlan(new=True, pretrain_steps=2, steps=2, batch=1),
    )
    one, other = (train_networks(examples, [], tmp_path / name, plan).network.state_dict() for name in "ab")
    assert all(torch.equal(one[name], other[name]) for name in one)


@pytest.fixture
def backbone(tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "entry", *FISH]
    BertTokenizer({word: index for index, word in enumerate(words)}).save_pretrained(tmp_path)
    shape = BertConfig(
        vocab_size=len(words), hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8
    )
    (backbone := BertModel(shape)).save_pretrained(tmp_path)
    return backbone


def test_word_vectors_come_from_an_encoder_and_stay_as_they_are(tmp_path, backbone):
    examples, plan = list(examples_of([log(0), log(1)], 0)), StructurePlan(new=True, steps=2, words=str(tmp_path))
    trainee = train_networks(examples, [], tmp_path / "checkpoints", plan)
    table, wanted = trainee.network.encoder.backbone.get_input_embeddings().weight, ["entry", "about", "noon"]
    entry, about, noon = rows = [trainee.tokenizer.token_to_id(word) for word in wanted]
    assert torch.allclose(table[rows], word_vectors(trainee.tokenizer, str(tmp_path), table.shape[1])[rows])
    assert torch.allclose(table[about], table[noon], atol=1e-4)  # the encoder knows neither
    assert not torch.allclose(table[about], table[entry], atol=1e-2)


def test_a_small_folder_counts_beside_a_large_one():
    examples = balanced(list(examples_of([log(seed) for seed in range(9)], 0)), [1, 8])
    assert sum(example.weight for example in examples[1:]) == pytest.approx(2 * examples[0].weight)


def test_the_full_size_trains_on_a_hugging_face_backbone(tmp_path, backbone):
    plan = StructurePlan(backbone=str(tmp_path), pretrain_steps=1, steps=1, batch=1)
    config, _, model, _ = train_networks(list(examples_of([log(0)], 0)), [], tmp_path / "checkpoints", plan)
    before, after = (bert.get_input_embeddings().weight for bert in (backbone, model.encoder.backbone))
    assert (config.chunk_tokens, config.window, config.decoder_layers) == (512, 48, 2)
    assert torch.allclose(before, after, atol=1e-3) and not torch.equal(before, after)


def test_the_shipped_graph_is_the_shipped_weights():
    trainee, (example,) = network.load(SHIPPED), examples_of([log(0)], 0)
    inputs = pack([trainee.read(example.description)], trainee.config.chunk_tokens, trainee.config.window).inputs
    for ours, theirs in zip(load_model(SHIPPED).network(inputs), trainee.run(inputs), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)
    pairs = torch.randn(5, trainee.config.pair_features)
    wanted = trainee.pair_scorer(pairs)[:, 0].detach()
    np.testing.assert_allclose(load_model(SHIPPED).scorers.pairs(pairs.numpy()), wanted, atol=1e-3)


def test_heading_selection_masks_each_heading_and_splices_it_on_without_layout():
    lines = [line for number, fish in enumerate(FISH, 1) for line in (f"1.{number} The {fish}", "We sold it.")]
    (example,) = examples_of(
        [LabelledDocument(Reading("a.txt", tuple(map(Block, lines))), [Bookmark(lines[0], 1, 1)])], 0
    )
    trainee = network.load(SHIPPED)
    text = text_of(example.description, trainee.read(example.description))
    batch = draw_texts([text], trainee.config, 40, np.random.default_rng(0))
    gaps, fragments, looks = batch["gaps"], batch["fragments"], batch["looks"].reshape(batch["ids"].size, -1)
    assert len(gaps) > 1 and (fragments > gaps).all() and (np.diff(gaps) < 0).any()
    assert (batch["ids"].flat[gaps + 1] == trainee.config.mask_id).all()
    assert looks[gaps + 1].any(1).all() and not looks[fragments + 1].any()


def test_labels_that_are_not_on_the_pages_are_refused(tmp_path):
    with pytest.raises(InputError, match="Check the labels"):
        train_structure([[log(0)._replace(headings=[Bookmark("Elsewhere", 1, 1)])]], tmp_path / "out", StructurePlan())
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (StructurePlan(new=True, backbone="bert"), "Give one"),
        (StructurePlan(layout=False), "add --new"),
        (StructurePlan(words="bert"), "Add --new"),
        (StructurePlan(), "holds other files"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_at_once(tmp_path, plan, message):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InputError, match=message):
        check(plan, tmp_path)
