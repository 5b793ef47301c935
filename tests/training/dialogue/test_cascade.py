import json

import numpy as np
import pytest
from typer.testing import CliRunner

from doc2dial.cli.main import app
from doc2dial.core.errors import InputError
from doc2dial.dialogue import Models
from doc2dial.retrieval.ranker import Ranker, load_ranker
from doc2dial.training.dialogue.cascade import train_ranker
from doc2dial.training.dialogue.fitting import Group, Plan, fit
from doc2dial.training.dialogue.scripts import scripted_set
from doc2dial.training.dialogue.sets import article_sets, changes_of_topic
from tests.support.corpus import Talk, corpus_of, document_of, where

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
    assert (figures["turns"], figures["section_at_1"]) == (36, 100)
    corpus = corpus_of([document_of(manual(machine), f"{machine}.md") for machine in ("drill", "saw")], tmp_path)
    assert where(Talk(corpus, models=Models(ranker=out))("Where do I keep the saw?")) == ("saw.md", "Storage")


def test_too_few_questions_are_refused(tmp_path):
    with pytest.raises(InputError, match="too few questions"):
        train_ranker([labelled_folder(tmp_path, MACHINES[:2])], [], None, tmp_path / "out", print)


def test_a_fitted_network_learns_what_no_line_can_and_survives_saving(tmp_path):
    chance = np.random.default_rng(0)

    def group():
        values = chance.normal(50, 10, 6).astype(np.float32)
        return Group({"x": values}, np.arange(6) == np.abs(values - 50).argmin(), 1)

    network = fit([group() for _ in range(400)], ["x"], Plan(units=8, epochs=40, decay=0, rate=0.05, members=2))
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
    labelled = next(article_sets(path))
    present = {document.title for document in labelled.documents}
    assert len(present) == 9
    assert all(
        (question.gold is not None) == (question.messages[0].content in present) for question in labelled.questions
    )
    assert all(len(question.messages) == 3 for question in changes_of_topic(labelled))


def test_scripted_questions_are_labelled_by_the_document_as_it_was_read():
    text = "# 松柏终身寿险\n\n## 1 宽限期\n\n宽限期为60日，期间保障不变。\n\n## 2 犹豫期\n\n犹豫期为15日。"
    documents = [document_of(text, f"whole-9{number}.md", "insurance") for number in range(6)]
    questions = scripted_set(documents).questions
    assert {question.gold.headings for question in questions if question.gold} == {("1 宽限期",), ("2 犹豫期",)}
    assert any(question.gold is None for question in questions)
    assert all("松柏终身寿险" in question.messages[0].content for question in questions)
