import pytest

from doc2dial.core.blocks import Block
from doc2dial.extraction.structure.segments import segmented


@pytest.mark.parametrize(("words", "blocks"), [("Deductibles", 1), ("The deductible is $250.", 2)])
def test_a_lone_number_takes_a_title_but_no_sentence(words, blocks):
    assert len(segmented([Block("Schedule 2"), Block(words)])) == blocks
