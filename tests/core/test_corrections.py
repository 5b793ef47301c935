from doc2dial.core.corrections import HeadingCorrection

BLOCKS = [("Fees", 1), ("Term", 1), ("Fees", 2), ("Pay monthly.", 2), ("Fees: for riders, pay yearly.", 3)]


def test_the_words_that_follow_tell_equal_headings_apart():
    assert HeadingCorrection("Fees", 1, following="Pay monthly.").locate(BLOCKS) == (2, 4)
    assert HeadingCorrection("FEES", 1, following="for riders, pay").locate(BLOCKS) == (4, 4)


def test_a_heading_whose_body_changed_is_found_by_its_page():
    assert HeadingCorrection("Fees", 1, following="Wholly new words", page=3).locate(BLOCKS) == (2, 4)


def test_a_paragraph_that_only_opens_alike_is_not_taken():
    assert HeadingCorrection("Pay", 1, following="Wholly other words").locate(BLOCKS) is None


def test_spacing_does_not_matter():
    assert HeadingCorrection("第三条 宽限期", 1).locate([("第 三 条　宽限期 六十日", 1)]) == (0, 9)
