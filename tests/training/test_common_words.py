from doc2dial.core.blocks import Block, Reading
from doc2dial.training.common_words import common_stems


def test_names_are_left_out_even_where_one_document_writes_them_in_lower_case():
    texts = ["Ask about zorvath moorings, or see quillon at www.quillon.com.", *["We are Zorvath, the insurer."] * 2]
    stems = common_stems(Reading("a.txt", (Block(text),)) for text in texts)
    assert {"moor", "insur"} <= set(stems)
    assert {"zorvath", "quillon"}.isdisjoint(stems)
