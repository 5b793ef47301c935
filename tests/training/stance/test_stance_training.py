from doc2dial.dialogue.stance.model import load_stance_model
from doc2dial.training.dialogue.anchors import anchor
from doc2dial.training.stance.examples import read_examples
from doc2dial.training.stance.fitting import cross_validated, fit
from tests.support.corpus import document_of

TEXT = "# Policy\n\n## Alpha\n\nLoss of sails.\n\n## Omega\n\nLoss of kites."


def test_a_stance_is_learned_from_headings_that_no_pattern_knows(tmp_path):
    labels = tmp_path / "labels.txt"
    rows = [("Loss of sails", "covered"), ("Loss of kites", "excluded"), ("Words that it lacks", "covered")]
    labels.write_text("".join(f"{n}.md|{anchor(text)}|{stance}|is it?\n" for n in range(8) for text, stance in rows))
    document = document_of(TEXT)
    examples = list(read_examples(labels, lambda _: document))
    assert (len(examples), cross_validated(examples)) == (16, 100)
    fit(examples).save(tmp_path)
    assert [load_stance_model(tmp_path).logit(one.features) > 0 for one in examples[:2]] == [False, True]
