import json

import numpy as np
import pytest
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.errors import InputError
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.rank.network import Ranker, load_ranker
from doc2dial.training.dialogue.anchors import Anchors, anchor
from doc2dial.training.dialogue.articles import article_set
from doc2dial.training.dialogue.corpus import MemoryCorpus
from doc2dial.training.dialogue.fitting import FitOptions, Group, fit
from doc2dial.training.dialogue.run import train_search
from doc2dial.training.dialogue.sets import read_set
from tests.support.corpus import Talk, document_of, where

MACHINES = [
    "kettle",
    "toaster",
    "blender",
    "mixer",
    "fridge",
    "oven",
    "heater",
    "dryer",
    "lamp",
    "radio",
    "scale",
    "fan",
]
SECTIONS = {
    "Cleaning": "Wipe the {} with a cloth.",
    "Storage": "Keep the {} in a cupboard.",
    "Weight": "The {} weighs 2 kg.",
}
ASKED = {
    "Cleaning": "How do I clean the {}?",
    "Storage": "Where do I keep the {}?",
    "Weight": "What does the {} weigh?",
}


def manual(machine):
    return f"# About the {machine}\n\n" + "\n\n".join(
        f"## {h}\n\n{text.format(machine)}" for h, text in SECTIONS.items()
    )


def labelled_folder(folder, machines):
    (folder / "documents").mkdir()
    rows = []
    for machine in machines:
        (folder / "documents" / f"{machine}.md").write_text(manual(machine))
        for heading, question in ASKED.items():
            gold = {"documents": [f"{machine}.md"], "headings": [heading]}
            rows.append({"messages": [{"role": "user", "content": question.format(machine)}], "gold": gold})
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def test_the_command_trains_a_ranker_that_answers_about_a_new_document(tmp_path):
    out = tmp_path / "ranker"
    result = CliRunner().invoke(app, ["train", "dialogue", str(labelled_folder(tmp_path, MACHINES)), "--out", str(out)])
    figures = json.loads(result.stdout.splitlines()[0])
    assert figures["turns"] >= 36 and figures["section_at_1"] == 100
    corpus = MemoryCorpus(
        [document_of(manual(machine), f"{machine}.md") for machine in ("drill", "saw")], tmp_path / "index", {}
    )
    assert where(Talk(corpus, options=Options(ranker=out))("Where do I keep the saw?")) == ("saw.md", "Storage")


def test_too_few_questions_are_refused(tmp_path):
    with pytest.raises(InputError, match="Fewer than 20"):
        list(train_search([read_set(labelled_folder(tmp_path, MACHINES[:2]))], tmp_path / "out", print))


def test_a_fitted_network_learns_what_no_line_can_and_survives_saving(tmp_path):
    chance = np.random.default_rng(0)

    def group():
        values = chance.normal(50, 10, 6).astype(np.float32)
        return Group({"x": values}, np.arange(6) == np.abs(values - 50).argmin(), 1)

    network = fit([group() for _ in range(400)], ["x"], FitOptions(units=8, epochs=40, decay=0, rate=0.05, members=2))
    Ranker(network, network, network).save(tmp_path)
    loaded = load_ranker(tmp_path).first
    assert np.mean([one.right[loaded(one.columns).argmax()] for one in (group() for _ in range(100))]) > 0.85


def test_a_quarter_of_the_articles_are_absent_and_their_questions_unanswerable(tmp_path):
    rows = [
        {
            "title": name,
            "context": f"The {name} is red.",
            "questions": [{"question": name, "answers": [{"text": "red"}]}],
        }
        for name in MACHINES
    ]
    path = tmp_path / "things.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    labelled = article_set(path)
    present = {document.title for document in labelled.documents}
    assert len(present) == 9
    assert all((question.gold is not None) == (question.messages[0].content in present) for question in labelled.turns)


def test_an_anchor_finds_its_words_however_they_are_spaced_and_holds_none_of_them():
    anchors = Anchors(document_of(manual("kettle")))
    assert anchors.find(anchor("keep the  KETTLE in\na cup-board")) == "keepthekettleinacupboard"
    assert anchors.find(anchor("Keep the kettle in a drawer")) is None
    assert set(anchor("Keep the kettle")) <= set("0123456789abcdef")


def test_fine_tuning_writes_encoders_and_a_cross_encoder_that_search_uses(tmp_path):
    folder, out = labelled_folder(tmp_path, MACHINES), tmp_path / "out"
    figures = list(train_search([read_set(folder, fine_tunes=True), read_set(folder)], out, print))
    assert figures[-1]["section_at_1"] == 100
    assert {path.name for path in out.iterdir()} == {"config.json", "model.safetensors", "cross-encoder", "encoders"}
    assert Options(ranker=out).cross_encoder == out / "cross-encoder"
    trained = Embedder(str(out / "encoders"))
    assert trained.id != Embedder().id and trained.embed(["Wipe it."]) != Embedder().embed(["Wipe it."])
