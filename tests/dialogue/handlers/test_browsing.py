from doc2dial.core.answer import Status
from tests.support.corpus import Talk, corpus_of, document_of, marked, where


def test_the_whole_section_and_its_neighbours(talk):
    assert marked(talk("How long is the grace period of Larkspur?")) == "30 days"
    whole = talk("tell me more")  # the answer has quoted all of 4.2
    assert (where(whole)[1], marked(whole)) == ("4.3 Reinstatement", whole.results[0].text)
    assert where(talk("下一条"))[1] == "5.1 Telling us about a claim"
    assert where(talk("previous"))[1] == "4.3 Reinstatement"


def test_more_reads_a_long_section_to_its_end(tmp_path):
    body = " ".join(f"Wipe valve number {number} with a dry cloth." for number in range(250))
    talk = Talk(corpus_of([document_of(f"# Pump\n\n## Care\n\n{body}\n\n## Storage\n\nKeep it cool.")], tmp_path))
    talk("What do I wipe a valve with?")
    first, second = talk("tell me more"), talk("more")
    assert "The section goes on" in first.reply
    assert f"{marked(first)} {marked(second)}" == body
    assert where(talk("more"))[1] == "Storage"


def test_a_section_that_is_turned_down_never_comes_back(talk):
    shown = [where(talk("Larkspur: when is the premium due?"))]
    shown += [where(talk("that's not what I asked")) for _ in range(3)]
    assert len(set(shown)) == 4


def test_more_before_anything_was_shown_says_so(talk):
    assert talk("next").status is Status.NOT_FOUND
