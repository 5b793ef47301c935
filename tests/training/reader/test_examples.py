import gzip
import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.errors import InputError
from doc2dial.training.reader.examples import examples
from doc2dial.training.reader.labels import Asked, Labelled, Marked, read_labelled, write_labelled
from doc2dial.training.reader.turns import labelled_turns

CONTEXT = " ".join(f"Locker {number} opens with the key marked K{number}X." for number in range(60))


def passage(number):
    answer = Marked(f"K{number}X", CONTEXT.index(f"K{number}X"))
    return Labelled(CONTEXT, (Asked(f"Which key opens locker {number}?", (answer,)),), "Lockers")


@given(st.integers(0, 59), st.integers(0, 1000))
def test_a_crop_keeps_the_answer_in_place_and_a_negative_lacks_it(number, seed):
    made = list(examples([passage(number)], 3, Random(seed)))
    assert sum(bool(example.answers) for example in made) == 3
    for example in made:
        assert len(example.text) < len(CONTEXT)
        expected = [f"K{number}X"] * (f"K{number}X" in example.text)
        assert [span.of(example.text) for span in example.answers] == expected


def test_some_examples_are_negative():
    assert any(not example.answers for example in examples([passage(7)], 40, Random(0)))


def test_labels_read_back_however_they_were_saved(tmp_path):
    write_labelled(tmp_path / "plain.jsonl", [passage(1), passage(2)])
    saved = b"\xef\xbb\xbf" + (tmp_path / "plain.jsonl").read_bytes().replace(b"\n", b"\r\n\r\n")
    (tmp_path / "saved.jsonl.gz").write_bytes(gzip.compress(saved))
    assert read_labelled(tmp_path / "saved.jsonl.gz") == [passage(1), passage(2)]


@pytest.mark.parametrize(
    "line",
    [
        "not json",
        '{"context": "abc"}',
        '{"context": "abc", "questions": [{"question": "?", "answers": [{"text": "b", "start": 0}]}]}',
    ],
)
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "labels.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=r"labels\.jsonl, line 2"):
        read_labelled(tmp_path / "labels.jsonl")


def test_a_turn_is_placed_under_its_heading_despite_its_punctuation(tmp_path):
    (tmp_path / "gym.md").write_text("# Gym\n\n## Pool\n\nOpen at six, daily.\n\n## Sauna\n\nOpen at six, daily.\n")
    messages = [{"role": "user", "content": text} for text in ("Hello", "Ask away", "When does the sauna open?")]
    gold = {"documents": ["gym.md"], "headings": ["Sauna"], "spans": ["at six , daily ."]}
    (tmp_path / "turns.jsonl").write_text(json.dumps({"messages": messages, "gold": gold}))
    (sauna,) = (each for each in labelled_turns(tmp_path / "turns.jsonl", tmp_path) if each.questions)
    assert sauna.heading == "Sauna"
    assert sauna.questions == (Asked(messages[2]["content"], (Marked("at six, daily", 5),), ("Hello", "Ask away")),)
