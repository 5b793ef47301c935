import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.errors import ModelError
from doc2dial.core.models import fetch
from doc2dial.retrieval.models.backbone import ENGLISH_ENCODER
from doc2dial.retrieval.models.embedding import Embedder, sentence_transformer
from doc2dial.retrieval.passages import STORED
from doc2dial.retrieval.rank.meaning import PassageTokens

ENGLISH = ["The hospital must have ten beds.", "Floods and earthquakes damage the house.", "A lawyer sues in court."]
CHINESE = ["医院必须有十张病床。", "洪水和地震损坏了房屋。", "律师向法院起诉。"]


def vectors(texts, embedder=None):
    return np.array([np.frombuffer(one.vector, STORED) for one in (embedder or Embedder()).embed(texts)], np.float32)


def test_a_sentence_is_nearest_to_its_translation_in_both_directions():
    for questions, passages, chinese in ((ENGLISH, CHINESE, True), (CHINESE, ENGLISH, False)):
        asked = np.array([Embedder().encode_question(one, "", chinese).vector for one in questions])
        assert (asked @ vectors(passages).T).argmax(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("question", "passages"), [("the river came into my kitchen", ENGLISH), ("家里被大水淹了", CHINESE)]
)
def test_a_situation_finds_its_sentence_by_whole_vectors_and_by_stored_tokens(question, passages):
    asked = Embedder().encode_question(question, "", passages is CHINESE)
    late = asked.weights @ PassageTokens(Embedder().embed(passages)).nearest(asked.tokens)
    assert (vectors(passages) @ asked.vector).argmax() == late.argmax() == 1


def test_traditional_and_simplified_characters_are_alike():
    assert Embedder().embed(["醫院的病床"]) == Embedder().embed(["医院的病床"])


@given(st.lists(st.text(st.characters(exclude_categories=())), min_size=1, max_size=3))
def test_any_text_gets_a_unit_vector_and_a_token_whatever_comes_with_it(texts):
    embeddings = Embedder().embed(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors(texts), axis=1), 1, atol=1e-2)
    assert all(one.tokens for one in embeddings) and embeddings[-1:] == Embedder().embed(texts[-1:])


def test_another_model_is_given_its_own_prompts(tmp_path):
    shutil.copytree(fetch(ENGLISH_ENCODER), tmp_path / "model")
    prompts = {"prompts": {"query": "query: ", "document": "passage: "}}
    (tmp_path / "model" / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    name = str(tmp_path / "model")
    wanted = sentence_transformer(name).encode(["query: flood", "passage: flood"], normalize_embeddings=True)
    found = [Embedder(name).encode_question("flood", "", False).vector, vectors(["flood"], Embedder(name))[0]]
    np.testing.assert_allclose(found, wanted, atol=1e-3)


def test_the_id_of_a_folder_follows_its_weights(tmp_path):
    for name, weights in {"a": b"one", "b": b"other"}.items():
        (tmp_path / name / "model").mkdir(parents=True)
        (tmp_path / name / "model" / "model.safetensors").write_bytes(weights)
    shutil.copytree(tmp_path / "a", tmp_path / "moved")
    first, second, moved = (Embedder(str(tmp_path / name / "model")).id for name in ("a", "b", "moved"))
    assert first == moved != second


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=tmp_path.name):
        Embedder(str(tmp_path)).embed(["text"])
