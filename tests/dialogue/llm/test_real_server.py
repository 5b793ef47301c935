"""Against a real server. Set DOC2DIAL_TEST_LLM to its URL, and DOC2DIAL_TEST_LLM_MODEL if it needs a model's name."""

import os

import pytest

from doc2dial.core.answer import Message
from doc2dial.dialogue import respond, stream
from doc2dial.dialogue.context import Context, allowed_keys
from doc2dial.dialogue.llm.endpoint import Endpoint
from tests.support.corpus import corpus_of, policy_of

URL = os.environ.get("DOC2DIAL_TEST_LLM")
pytestmark = pytest.mark.skipif(not URL, reason="set DOC2DIAL_TEST_LLM to the URL of an OpenAI-compatible server")

GRACE = "You have a grace period of {} days to pay a late premium."
# A small model may invent or ramble. Any other warning means that we and the server do not understand each other.
MODELS_FAULTS = ("quotation", "short answer", "cut short")


@pytest.mark.parametrize(
    "question",
    [
        "Alderney Home Policy: how long is the grace period?",
        "Alderney Home Policy: is flood damage covered?",
        "Alderney Home Policy: can I bring my parrot?",
        "Compare the grace period of Alderney Home Policy and Brackwell Home Policy",
    ],
)
def test_the_answer_is_verbatim_or_else_our_own(tmp_path, caplog, question):
    documents = [
        policy_of("Alderney Home Policy", ("Grace period", GRACE.format(60)), ("Water", "Flood damage is excluded.")),
        policy_of("Brackwell Home Policy", ("Grace period", GRACE.format(30))),
    ]
    corpus, messages = corpus_of(documents, tmp_path), [Message("user", question)]
    endpoint = Endpoint(URL, os.environ.get("DOC2DIAL_TEST_LLM_MODEL", ""), None, 120, 6000)
    context = Context(corpus, allowed_keys(corpus, None))
    *_, answer = stream(context, messages, endpoint=endpoint)

    print(answer.reply, *caplog.messages, sep="\n")
    assert all(any(fault in warning for fault in MODELS_FAULTS) for warning in caplog.messages)
    if len(caplog.messages) == max(len(answer.rows), 1):
        assert answer == respond(corpus, messages)
    for quotation in (*answer.quotations, *(one for row in answer.rows for one in row.quotations)):
        text = context.section(quotation.key, quotation.section).text
        assert all(line.text == line.span.of(text) for line in quotation.lines)
