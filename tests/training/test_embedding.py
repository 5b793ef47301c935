import torch

from doc2dial.core.text import fold
from doc2dial.retrieval.embedding import Embedder, StaticModel
from doc2dial.training.embedding import distil
from doc2dial.training.reader.labels import Asked, Labelled, Marked
from doc2dial.training.vocabulary import build_tokenizer

WORDS = ["hospital\ndoctor\nflood\nhouse\ncourt\nlawyer\n##s\n", "醫院 9 n\n医生 5\n洪水 4\n房屋 4\n法院 3\n律师 2\n"]
TEXTS = {
    "The doctor works at the hospital by night.": "医生每天晚上都在医院工作。",
    "The flood reached the house by night.": "洪水每天晚上都会淹到房屋。",
    "The lawyer works at the court by day.": "律师每天白天都在法院工作。",
}


def test_listed_words_are_whole_and_others_are_spelled():
    tokens = build_tokenizer([], WORDS).encode(fold("Doctors, 醫院㐀律师!")).tokens
    assert [token for token in tokens if token != "▁"] == ["▁doctor", "s", "医院", "律师"]


def test_the_student_matches_sentences_across_languages_as_its_teacher_does(tmp_path):
    passages = [Labelled(text, (Asked(text[:14], (Marked(text[:2], 0),)),)) for text in (*TEXTS, *TEXTS.values())]
    distil(lambda texts: torch.from_numpy(Embedder().encode(texts)), passages, [], WORDS, tmp_path, steps=5)
    student = StaticModel(tmp_path)
    assert (student.encode([*TEXTS]) @ student.encode([*TEXTS.values()]).T).argmax(1).tolist() == [0, 1, 2]
