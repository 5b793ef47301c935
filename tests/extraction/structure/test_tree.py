from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from doc2dial.extraction.structure.outline import ROOT, parents_of
from doc2dial.extraction.structure.tree import best_levels


def anywhere(heading, path, usual):
    return usual


def test_a_doubtful_heading_does_not_close_the_parent_that_later_ones_need():
    assert best_levels([{ROOT: 1}, {ROOT: 0.6, 0: 0.1}, {0: 0.9}, {0: 0.9}], anywhere) == [1, 2, 2, 2]


@given(st.lists(st.floats(0, 0.5), min_size=9, max_size=9))
def test_the_tree_of_three_headings_is_the_best_of_all(values):
    gains = [{parent: values[3 * child + parent + 1] for parent in range(ROOT, child)} for child in range(3)]

    def total(levels):
        return sum(gain[parent] for gain, parent in zip(gains, parents_of(levels), strict=True))

    assert total(best_levels(gains, anywhere)) == max(map(total, product((1, 2, 3), repeat=3)))
