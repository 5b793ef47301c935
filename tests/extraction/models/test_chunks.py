import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.extraction.models.chunks import ROOT_SLOT, BlockTokens, pack

LENGTH, WINDOW = 12, 4


def tokens(counts):
    total = sum(counts)
    by_token = np.arange(1, total + 1), np.zeros((total, 4)), np.zeros((total, 2)), np.zeros(total)
    by_block = np.ones(len(counts)), np.zeros((len(counts), 3)), np.full((len(counts), 1), 7)
    return BlockTokens(*by_token, np.cumsum([0, *counts]), *by_block)


@given(st.lists(st.lists(st.integers(1, LENGTH), min_size=1, max_size=20), min_size=1, max_size=3))
def test_blocks_are_packed_whole_and_in_order(documents):
    packed = pack([tokens(counts) for counts in documents], LENGTH, WINDOW)
    inputs, counts = packed.inputs, np.concatenate(documents)
    firsts = inputs["firsts"].flat[packed.blocks]
    assert inputs["ids"][inputs["owners"] > 0].tolist() == [i + 1 for each in documents for i in range(sum(each))]
    assert (firsts // LENGTH == (firsts + counts - 1) // LENGTH).all()
    assert (inputs["inner"].flat[firsts + counts - 1] == counts - 1).all()
    assert (inputs["owners"].flat[firsts] == packed.blocks).all()
    assert (inputs["firsts"].flat[packed.roots] == ROOT_SLOT).all()
    assert set(inputs["peers"].flat[packed.blocks]) == set(packed.roots + 1)
    assert not inputs["pages"].flat[-WINDOW // 2 :].any()


def test_a_selection_of_blocks_keeps_their_tokens():
    chosen = tokens([2, 3, 1]).of(np.array([0, 2]))
    assert (chosen.ids.tolist(), chosen.starts.tolist()) == ([1, 2, 6], [0, 2, 3])
