from doc2dial.core.answer import Message
from doc2dial.dialogue.names.model import load_model
from doc2dial.training.dialogue.sets import LabelledSet, LabelledTurn
from doc2dial.training.naming.everyday import everyday_words
from doc2dial.training.naming.run import train_naming
from tests.support.corpus import policy_of

BRANDS = [f"{start}{end}" for start in ("Ash", "Birch", "Elm", "Fir") for end in ("grove", "way", "holm", "dale")]


def test_only_words_that_several_texts_use_in_lower_case_are_everyday():
    assert everyday_words(["Zurich pays 保费"] * 3 + ["kites"]) == {"pay": 3, "保费": 3}


def test_the_model_learns_to_tell_a_brand_from_a_title_s_everyday_word(tmp_path):
    documents = [policy_of(f"{brand} Travel Policy", ("Trips", "We pay for travel.")) for brand in BRANDS]
    turns = [
        LabelledTurn((Message("user", text),), None, document.source, (text.replace(f"{brand} ", ""),))
        for brand, document in zip(BRANDS, documents, strict=True)
        for text in (f"does {brand} pay bills?", "do you pay for travel?")
    ]
    figures = train_naming(LabelledSet("ours", documents, turns), [], [], tmp_path)
    assert figures == {"named_right": 100.0, "falsely_named": 0.0}
    model = load_model(tmp_path)
    assert model.novelty("travel") < model.novelty("ashgrov") and model.weights["latin_strongest"] > 0
