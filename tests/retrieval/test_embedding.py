import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.errors import ModelError
from doc2dial.retrieval.embedding import SHIPPED, Embedder

ENGLISH = ["The hospital must have ten beds.", "Floods and earthquakes damage the house.", "A lawyer sues in court."]
CHINESE = ["医院必须有十张病床。", "洪水和地震损坏了房屋。", "律师向法院起诉。"]


def test_a_sentence_is_nearest_to_its_translation():
    scores = Embedder().encode(ENGLISH) @ Embedder().encode(CHINESE).T
    assert scores.argmax(0).tolist() == scores.argmax(1).tolist() == [0, 1, 2]


def test_a_question_finds_a_sentence_with_other_words():
    vectors = Embedder().encode(["is storm destruction of my home insured?", *ENGLISH])
    assert (vectors[1:] @ vectors[0]).argmax() == 1


def test_script_case_and_width_do_not_matter():
    one, other = Embedder().encode(["醫院 ＰＯＬＩＣＹ", "医院 policy"])
    np.testing.assert_allclose(one, other)


def test_a_rare_character_does_not_hide_the_words_beside_it():
    one, other = Embedder().encode(["医院㐀病床", "医院 病床"])
    assert one @ other > 0.999


@given(st.lists(st.text(st.characters(exclude_categories=())), max_size=4))
def test_any_text_gets_a_unit_or_zero_vector_whatever_comes_with_it(texts):
    embedder = Embedder()
    vectors = embedder.encode(texts)
    assert vectors.shape == (len(texts), embedder.dimensions) and vectors.dtype == np.float32
    assert set(np.linalg.norm(vectors, axis=1).round(3).tolist()) <= {0, 1}
    for text, vector in zip(texts, vectors, strict=True):
        np.testing.assert_allclose(embedder.encode([text])[0], vector, atol=1e-6)


def test_sentence_transformers_reads_the_shipped_folder_alike():
    general = Embedder(str(SHIPPED))
    np.testing.assert_allclose(general.encode(ENGLISH + CHINESE), Embedder().encode(ENGLISH + CHINESE), atol=1e-4)
    assert general.encode([]).shape == (0, Embedder().dimensions)


def test_the_id_of_a_folder_follows_its_weights(tmp_path):
    for name, weights in {"a": b"one", "b": b"other"}.items():
        (tmp_path / name / "model").mkdir(parents=True)
        (tmp_path / name / "model" / "model.safetensors").write_bytes(weights)
    shutil.copytree(tmp_path / "a", tmp_path / "moved")
    first, second, moved = (Embedder(str(tmp_path / name / "model")).id for name in ("a", "b", "moved"))
    assert first == moved != second


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=tmp_path.name):
        Embedder(str(tmp_path)).encode(["text"])
