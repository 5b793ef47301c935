import json
from datetime import UTC, datetime, timedelta

import pytest

from doc2dial.core.document import Span
from doc2dial.core.errors import InputError
from doc2dial.core.viewer import Viewer
from doc2dial.store.tables.conversations import turns
from doc2dial.training.dialogue.sets import read_set
from tests.support.library import on_both

CURFEW = "Guests under sixteen leave by 21:00."
RULES = f"""# Harbour Club Rules

## 1 Guests

Members sign guests in at the desk. {CURFEW}

## 2 Parties

Members sign guests in at the desk. {CURFEW}
"""
QUESTION = "Can my nephew stay late?"


@pytest.fixture
def club(empty):
    empty.upload("rules.md", RULES.encode(), "members")
    empty.upload("gym.md", b"# Summit Gym Terms\n\n## Towels\n\nTowels are free.\n", "default")
    return empty


def check(library, question=QUESTION, **options):
    key = library.find("rules.md").key
    start = library.document(key).sections[1].text.index(CURFEW)
    return library.review.answer(question, key, 1, Span(start, start + len(CURFEW)), **options)


def vote_down(library, *questions, pinned=None):
    chat = library.converse()
    chat.pin(pinned)
    turn = [chat.take_turn(question) for question in questions][-1]
    library.vote(turn.id, -1)
    return turn.id


@on_both
def test_repeats_are_grouped_with_their_context_and_a_dismissed_question_can_come_back(club):
    rules = club.find("rules.md").key
    vote_down(club, QUESTION)
    turn = vote_down(club, "hello", "please, can my nephew stay late")
    vote_down(club, QUESTION, pinned=rules)
    twice, pinned = club.review.queue()
    assert (len(twice.repeats), twice.repeats[0].named, [each.question for each in twice.earlier]) == (2, (), ["hello"])
    assert pinned.repeats[0].named == (rules,)
    for _ in range(2):
        club.review.dismiss(turn)
    assert club.review.queue() == [pinned]
    vote_down(club, QUESTION)
    assert club.review.count() == 2


def test_a_checked_answer_is_given_to_its_question_and_to_no_other(club):
    check(club, turn=vote_down(club, QUESTION))
    assert club.review.count() == 0
    for question in (QUESTION, "Please tell me if my nephew is staying late", "Harbour Club: can my nephew stay late?"):
        answer = club.ask(question)
        first = answer.results[0]
        assert (answer.checked, answer.status, first.highlight.of(first.text)) == (True, "answered", CURFEW), question
    for question in ("Why can my nephew not stay late?", "Can my nephew swim?", "Summit Gym: can my nephew stay late?"):
        assert not club.ask(question).checked, question
    outsider = club.seen_by(Viewer("sam", collections=frozenset({"default"})))
    assert "sixteen" not in repr(outsider.ask(QUESTION))


def test_an_answer_about_one_product_is_not_given_for_all(club):
    check(club, "Can my nephew stay late at the Harbour Club?")
    assert not club.ask(QUESTION).checked
    assert club.ask(QUESTION, ["rules.md"]).checked


@on_both
def test_a_checked_answer_follows_its_clause_lapses_when_it_changes_and_goes_with_a_purge(club):
    check(club)
    renumbered = RULES.replace("## 2", "## 3").replace("## 1", "## 1 Fees\n\nFees are due in May.\n\n## 2")
    key = club.upload("rules.md", renumbered.encode(), "members").key
    answer = club.ask(QUESTION)
    assert (answer.checked, answer.results[0].key, answer.results[0].path) == (True, key, ("2 Guests",))

    club.upload("rules.md", RULES.replace(CURFEW, f"{CURFEW} Not on Fridays.", 1).encode(), "members")
    assert not club.ask(QUESTION).checked  # and it has not jumped to the same words under Parties
    assert [each.current for each in club.review.answers()] == [None]
    again = check(club)
    assert [each.id for each in club.review.answers()] == [again]
    club.remove("rules.md", purge=True)
    assert club.review.answers() == []


def test_a_withdrawn_answer_stops_and_bad_choices_are_refused(club):
    club.review.withdraw(check(club))
    assert not club.ask(QUESTION).checked
    key = club.find("rules.md").key
    for question, span in ((" ", None), (QUESTION, Span(5, 5)), (QUESTION, Span(0, 999)), (QUESTION, Span(7, 8))):
        with pytest.raises(InputError):
            club.review.answer(question, key, 1, span)
    club.upload("rules.md", f"{RULES}\nMore.".encode(), "members")
    with pytest.raises(InputError, match="no longer answers"):
        club.review.answer(QUESTION, key, 1)


def test_weeks_count_questions_refusals_and_votes(club):
    old = vote_down(club, "hello")
    club.vote(club.converse().take_turn("thanks").id, 1)
    with club._access.storage.database.write() as connection:
        moved = {"asked_at": datetime.now(UTC) - timedelta(weeks=1), "status": "not_found"}
        connection.execute(turns.update().where(turns.c.id == old), moved)
    counts = [(week.questions, week.refusals, week.votes_up, week.votes_down) for week in club.review.weeks(3)]
    assert counts == [(1, 0, 1, 0), (1, 1, 0, 1), (0, 0, 0, 0)]


def test_the_export_has_no_control_characters(club, tmp_path):
    vote_down(club, "Are towels \x9b2J free?")
    club.review.export(tmp_path / "set")
    text = (tmp_path / "set/voted-down.json").read_text("utf-8")
    assert "\x9b" not in text and "\x9b" in json.loads(text)[0]["messages"][0]["content"]


def test_the_export_has_checked_answers_and_votes_with_their_documents(club, tmp_path):
    check(club)
    club.vote(club.converse().take_turn("What does clause 2 of the Harbour Club Rules say?").id, 1)
    vote_down(club, "hello", "Are towels free?")
    assert club.review.export(tmp_path / "set") == 2
    checked, liked = map(json.loads, (tmp_path / "set/questions.jsonl").read_text("utf-8").splitlines())
    assert (checked["gold"]["spans"], liked["gold"]["headings"]) == ([CURFEW], ["2 Parties"])
    assert (tmp_path / "set/documents" / checked["gold"]["documents"][0]).read_text("utf-8") == RULES
    labelled = read_set(tmp_path / "set")
    (document,) = labelled.documents
    assert all(
        any(turn.gold.holds(document.source, each.path, each.text) for each in document.sections)
        for turn in labelled.turns
    )
    [disliked] = json.loads((tmp_path / "set/voted-down.json").read_text("utf-8"))
    assert [each["role"] for each in disliked["messages"]] == ["user", "assistant", "user"]
    with pytest.raises(InputError, match="not an empty folder"):
        club.review.export(tmp_path / "set")
