from dataclasses import replace

import pytest

from doc2dial.core.answer import Excerpt, Status
from doc2dial.core.document import Span
from doc2dial.dialogue import searching
from tests.support.corpus import Talk, corpus_of, document_of, evidence_by_words, marked, where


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


@pytest.mark.parametrize("turn", ["could you tell me a bit more about that?", "what else?", "能再讲具体一点吗"])
def test_more_may_be_asked_for_politely(talk, turn):
    talk("How long is the grace period of Larkspur?")
    assert where(talk(turn))[1] == "4.3 Reinstatement"


def test_more_skips_a_section_that_the_answer_has_just_quoted(tmp_path, monkeypatch):
    text = "# Pump\n\n## Care\n\nWipe the valve.\n\n## Oil\n\nOil it yearly.\n\n## Storage\n\nKeep it cool."
    corpus = corpus_of([document_of(text)], tmp_path)
    oil = next(one for one in corpus.document(1).sections if one.heading == "Oil")

    def with_the_next(*arguments):
        evidence = evidence_by_words(*arguments)
        return replace(evidence, quotations=(*evidence.quotations, Excerpt(1, oil.index, Span(0, len(oil.text)))))

    monkeypatch.setattr(searching, "find_evidence", with_the_next)
    talk = Talk(corpus)
    assert "Oil it yearly" in talk("Do I wipe the valve?").reply
    assert where(talk("tell me more"))[1] == "Storage"


def test_more_reads_on_from_a_quotation_deep_in_a_long_section(tmp_path):
    lines = [f"Wipe valve number {number} with a dry cloth." for number in range(600)]
    lines[400] = "The spare gasket lies in the lid."
    talk = Talk(corpus_of([document_of("# Pump\n\n## Care\n\n" + "\n\n".join(lines))], tmp_path))
    talk("Where does the spare gasket lie?")
    assert "valve number 450 " in talk("tell me more").reply


def test_an_answer_that_was_read_on_from_does_not_come_back_as_another(talk):
    first = where(talk("How long is the grace period of Larkspur?"))
    talk("tell me more")
    assert where(talk("no, that isn't right")) != first
