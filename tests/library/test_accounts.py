import pytest

from doc2dial.core.errors import AccessError, InputError, NotFoundError
from doc2dial.core.viewer import UNASSIGNED

PASSWORD = "correct horse"


def seen_by(library, name):
    return library.seen_by(library.accounts.user(name))


def test_login_stays_on_after_the_last_account_until_it_is_turned_off(empty):
    accounts = empty.accounts
    assert not accounts.login_required()
    accounts.add("ada", PASSWORD, admin=True)
    with pytest.raises(InputError, match="while there are accounts"):
        accounts.turn_login_off()
    accounts.remove("ada")
    assert accounts.login_required()
    accounts.turn_login_off()
    assert not accounts.login_required()


def test_a_new_password_ends_logins_and_tokens(empty):
    accounts = empty.accounts
    accounts.add("rae", PASSWORD)
    old = [accounts.new_token("rae"), accounts.log_in("rae", PASSWORD, "here")]
    for guess, new, error in (("a wrong guess", "battery staple", AccessError), (PASSWORD, "short", InputError)):
        with pytest.raises(error):
            accounts.change_password("rae", guess, new, "here")
    assert all(map(accounts.holder, old))
    login = accounts.change_password("rae", PASSWORD, "battery staple", "here")
    assert not any(map(accounts.holder, old))
    assert accounts.holder(login).name == "rae"


def test_a_mistyped_collection_is_refused_and_nothing_is_stored(empty):
    empty.upload("terms.md", b"# Terms\n\nText.", "legal")
    accounts = empty.accounts
    with pytest.raises(NotFoundError, match=r"Did you mean legal\?"):
        accounts.add("rae", PASSWORD, collections=["leagl"])
    assert not accounts.login_required()
    accounts.add("rae", PASSWORD, collections=["legal"])
    with pytest.raises(NotFoundError, match="--new-collection"):
        accounts.grant("rae", ["default", "staff"])
    with pytest.raises(InputError, match="cannot be granted"):
        accounts.grant("rae", [UNASSIGNED], new=True)
    accounts.grant("rae", ["staff"], new=True)
    assert accounts.user("rae").collections == {"legal", "staff"}


def test_conversations_from_before_the_first_account_go_to_the_admins_alone(empty):
    early = empty.converse()
    turn = early.take_turn("hello")
    empty.accounts.add("rae", PASSWORD)
    empty.accounts.add("ada", PASSWORD, admin=True)
    reader, admin = seen_by(empty, "rae"), seen_by(empty, "ada")
    reader.converse().ask("thanks")
    assert [each.id for each in admin.conversations()] == [early.id]
    admin.vote(turn.id, 1)
    assert admin.converse(early.id).turns()[0].vote == 1
    with pytest.raises(NotFoundError):
        reader.converse(early.id)


def test_an_admin_cannot_lock_themselves_out(empty):
    empty.accounts.add("ada", PASSWORD, admin=True)
    own = seen_by(empty, "ada").accounts
    for change in (lambda: own.remove("ada"), lambda: own.set_admin("ada", False)):
        with pytest.raises(InputError, match="your own"):
            change()


def test_the_log_says_who_changed_what(empty):
    empty.accounts.add("ada", PASSWORD, admin=True)
    ada = seen_by(empty, "ada")
    for text in (b"# Terms\n\nOld.", b"# Terms\n\nNew.", b"# Terms\n\nNew."):
        key = ada.upload("terms.md", text).key
    ada.move(key, collection="legal")
    ada.accounts.add("rae", PASSWORD, collections=["legal"])
    ada.rename(key, "House Terms")
    ada.remove(key, dry_run=True)
    ada.remove(key)
    ada.reinstate(key)
    empty.remove(key, purge=True)
    done = [(each.actor, each.action) for each in reversed(empty.activity("TERMS"))]
    by_ada = ["added", "updated", "moved", "renamed", "removed", "restored"]
    assert done == [*(("ada", action) for action in by_ada), ("", "purged")]
    assert [(each.actor, each.action) for each in empty.activity("rae legal")] == [("ada", "granted")]
