import pytest

from doc2dial.core.errors import NotFoundError
from doc2dial.library import Library
from tests.support.endpoint import chosen, material_of, server  # noqa: F401

QUESTION = "What is the grace period of the Alder Health Policy?"


@pytest.fixture
def phrased(library, server):  # noqa: F811
    server.reply = lambda material: list(chosen(material, "You have 30 days. Pay by then.", "grace period of 30 days"))
    settings = {"phrasing_url": server.endpoint.url, "phrasing_model": "tiny"}
    with Library(library.settings.model_copy(update=settings)) as phrased:
        yield phrased


def test_the_reply_streams_and_only_the_last_is_stored(phrased, server):  # noqa: F811
    chat = phrased.converse()
    turns = list(chat.stream(QUESTION))
    assert turns[0].answer.reply == "You have 30 days."
    assert turns[-1].answer.reply.startswith("You have 30 days. Pay by then.\n“You have a grace period of 30 days")
    assert phrased.converse(chat.id).turns() == [turns[-1]]

    chat.ask("And how are refunds sent?")
    _, body = server.requests[-1]
    assert body["model"] == "tiny" and "Birch" not in str(body)
    assert material_of(body)["conversation"] == [{"user": QUESTION}, {"assistant": turns[-1].answer.reply}]


def test_a_purge_takes_the_models_words_out_of_stored_turns(phrased):
    chat = phrased.converse()
    phrased.remove(chat.ask(QUESTION).results[0].key, purge=True)
    assert "30 days" not in str(chat.turns())


def test_warming_up_sends_nothing(phrased, server):  # noqa: F811
    phrased.warm_up()
    assert phrased.starters() and not server.requests


def test_a_document_purged_while_the_model_writes_is_not_shown(phrased, server):  # noqa: F811
    written, (key,) = server.reply, phrased.ask(QUESTION).keys

    def reply(material):
        phrased.remove(key, purge=True)
        return written(material)

    server.reply = reply
    chat = phrased.converse()
    with pytest.raises(NotFoundError, match="purged"):
        next(chat.stream(QUESTION))
    assert not chat.turns()
