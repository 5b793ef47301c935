import msgspec
import pytest

from doc2dial.core.errors import InputError
from doc2dial.evaluation.facts import Label, labels_of
from doc2dial.extraction.recipe import Recipe
from doc2dial.training.dialogue.anchors import anchor
from doc2dial.training.facts import benchmarks, label_sets, train
from doc2dial.training.facts.label_sets import LabelledEntry, write_set
from doc2dial.training.facts.tagger import TaggerPlan

SHIPPED = label_sets.LABELS
CLAUSE = "被保险人身故（见释义），我们给付保险金。"


@pytest.fixture
def data(tmp_path, monkeypatch):
    entry = LabelledEntry(
        "policy.txt",
        ["coverage", "payment_condition", "grace_period"],
        excerpt=(3, 3 + len(CLAUSE)),
        values={"grace_period": ["60 days"]},
        spans={"payment_condition": [anchor("被保险人身故（见释义）")], "coverage": ["身故"]},
    )
    (tmp_path / "ours.jsonl").write_bytes(msgspec.json.encode(entry))
    monkeypatch.setattr(label_sets, "LABELS", tmp_path)
    return tmp_path


def test_anchors_become_the_words_of_an_excerpt(data):
    (data / "policy.txt").write_text(f"总则\n{CLAUSE}\n其他", encoding="utf-8")
    written = write_set("ours", data, data / "out") / "policy.txt"
    assert written.read_text(encoding="utf-8") == CLAUSE
    assert labels_of(written).facts == (
        Label("grace_period", "60 days"),
        Label("payment_condition", span="被保险人身故（见释义）"),
        Label("coverage", span="身故"),
    )


def test_a_missing_or_changed_document_is_refused(data):
    with pytest.raises(InputError, match="is missing"):
        write_set("ours", data, data / "out")
    (data / "policy.txt").write_text("这是另外一份完全不同的文件。", encoding="utf-8")
    with pytest.raises(InputError, match="lacks the words"):
        write_set("ours", data, data / "out")


def test_no_document_is_in_two_of_the_shipped_sets():
    decoder = msgspec.json.Decoder(LabelledEntry)
    documents = [
        entry.document for path in SHIPPED.glob("*.jsonl") for entry in decoder.decode_lines(path.read_bytes())
    ]
    assert len(set(documents)) == len(documents) > 100


def test_the_shipped_recipe_learns_from_the_public_folders_and_our_sets_but_not_the_cap(data, monkeypatch):
    (data / "policy.txt").write_text(f"总则\n{CLAUSE}", encoding="utf-8")
    (public := data / "cuad" / "train").mkdir(parents=True)
    (public / "a.txt").write_text("This Agreement is governed by the laws of Ohio.")
    (public / "a.json").write_text('{"relations": ["liability_cap", "governing_law"]}')
    monkeypatch.setattr(benchmarks, "FOLDERS", ("cuad/train",))
    monkeypatch.setattr(benchmarks, "TRAINING_SETS", ("ours",))
    monkeypatch.setattr(train, "train_on", lambda examples, *_: {e.folder: e.labels.relations for e in examples})
    assert benchmarks.train_on_benchmarks(data, data / "model", Recipe(), TaggerPlan()) == {
        "cuad": ("governing_law",),
        "ours": ("coverage", "payment_condition", "grace_period"),
    }
