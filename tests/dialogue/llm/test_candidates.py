import json

import pytest

from doc2dial.core.answer import Message
from doc2dial.core.document import Span
from doc2dial.core.settings import Settings
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.llm.candidates import SECTIONS_SHARE, sections_to_send
from doc2dial.dialogue.llm.prompt import prompt_for
from doc2dial.retrieval.search import Match
from tests.support.corpus import corpus_of, document_of

FILLER = {
    "en": 'Rule {} says that "goods" must be packed with care before they leave the depot for any place at all.',
    "zh": "规则{}规定，货物在离开仓库运往任何地点之前，都应当由承运人妥善包装并且逐件登记。",
}


def context_of(text, folder):
    return Context(corpus_of([document_of(text)], folder), frozenset([1]))


def manual(language, sections, lines):
    bodies = ("\n\n".join(FILLER[language].format(f"{at}-{line}") for line in range(lines)) for at in range(sections))
    return "# Depot Manual\n\n" + "".join(f"## Topic {at}\n\n{body}\n\n" for at, body in enumerate(bodies))


def match_for(context, words, probability):
    sections = context.corpus.document(1).sections
    for index, start, end in context.corpus.passages(1).spans:
        if words in sections[index].text[start:end]:
            return Match(1, index, Span(start, end), probability)
    raise AssertionError(words)


def text_of(candidate):
    return "\n".join(line.text for line in candidate.lines)


def test_twenty_short_sections_are_sent_whole_and_in_order(tmp_path):
    context = context_of(manual("en", 30, 5), tmp_path)
    matches = [match_for(context, f"Rule {at}-4 ", 0.001 * at) for at in reversed(range(30))]
    sent = sections_to_send(context, matches)
    assert [one.section for one in sent] == [one.section for one in matches[:20]]
    assert all(text_of(one) == context.section(1, one.section).text for one in sent)


def test_long_sections_are_cut_to_their_likeliest_passages(tmp_path):
    context = context_of(manual("en", 20, 60), tmp_path)
    rules = ["Rule 0-50 ", "Rule 0-5 ", *(f"Rule {at}-30 " for at in range(1, 20))]
    matches = [match_for(context, rule, 0.4 if at < 2 else 0.01) for at, rule in enumerate(rules)]
    sent = sections_to_send(context, matches)
    assert all(rule in "".join(map(text_of, sent)) for rule in [*rules, "Rule 0-53 "])
    assert "Rule 19-0 " not in text_of(sent[-1])
    assert sent == sections_to_send(context, matches, int(SECTIONS_SHARE * Settings().phrasing_size))


def test_a_row_comes_with_its_header(tmp_path):
    rows = "".join(f"| Parcel of class {at} | ${at}5 |\n" for at in range(200))
    context = context_of(f"# Tariff\n\n## Prices\n\n| Kind | Price abroad |\n|---|---|\n{rows}", tmp_path)
    (sent,) = sections_to_send(context, [match_for(context, "class 150", 1.0)], 600)
    assert "Price abroad" in sent.lines[0].text and "class 150" in text_of(sent) and "class 50" not in text_of(sent)


@pytest.mark.parametrize("language", list(FILLER))
@pytest.mark.parametrize("size", [6000, 28_000])
def test_a_request_keeps_within_its_size(tmp_path, language, size):
    context = context_of(manual(language, 25, 30), tmp_path)
    matches = [match_for(context, FILLER[language].format(f"{at}-9"), 0.04) for at in range(25)]
    candidates = sections_to_send(context, matches, int(SECTIONS_SHARE * size))
    for repeats in (100, 1):
        messages = [Message(role, FILLER[language] * repeats) for role in ("user", "assistant") * 4 + ("user",)]
        prompt = prompt_for(context, candidates, messages, size)
        assert 0.7 * size < sum(len(one["content"].encode()) for one in prompt) <= size
        material = json.loads(prompt[1]["content"])
        assert material["question"].startswith(FILLER[language])
    assert material["conversation"][-1] == {"assistant": FILLER[language]}
    assert size == 6000 or "# Topic 24" in material["contents"][0]["headings"]
