"""Accounts, with their grants and API tokens."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from doc2dial.core.text import fold
from doc2dial.ui.events import Position, Reply, SearchText, Visit
from doc2dial.ui.views.view import ROWS, View, paging_of

Role = Literal["reader", "admin"]


def people(visit: Visit, search: SearchText = "", offset: Position = 0) -> Reply:
    accounts = visit.library.accounts
    everyone = accounts.users()
    users = [user for user in everyone if fold(search.strip()) in fold(user.name)]
    paging = paging_of(len(users), offset)
    rows = [(user, accounts.tokens(user.name)) for user in users[paging.offset :][:ROWS]]
    html = visit.render("people.view", rows=rows, first=not everyone, me=visit.library.viewer.name, paging=paging)
    return {"parts": {"list": html}}


def user_form(visit: Visit, name: str = "") -> Reply:
    """For this user, or without a name for a new one."""
    accounts = visit.library.accounts
    html = visit.render(
        "people.user_form",
        user=accounts.user(name) if name else None,
        collections=accounts.collections(),
        first=not accounts.exist(),
        me=visit.library.viewer.name,
    )
    return {"dialog": html}


def add_user(visit: Visit, name: str, password: str, role: Role = "reader", collections: Sequence[str] = ()) -> Reply:
    """The first account turns login on, so it is always an admin: otherwise nobody could manage the library here."""
    accounts = visit.library.accounts
    first = not accounts.exist()
    accounts.add(name.strip(), password, first or role == "admin", collections)
    return {"notice": visit.say("account_saved"), "login": first}


def save_user(
    visit: Visit, name: str, role: Role, collections: Sequence[str] = (), had: Sequence[str] = (), password: str = ""
) -> Reply:
    """`had` are the grants that the form showed. Only the boxes that were changed count, so another admin's stay."""
    accounts = visit.library.accounts
    if password:
        accounts.set_password(name, password)
    accounts.set_admin(name, role == "admin")
    accounts.grant(name, set(collections) - set(had))
    accounts.revoke(name, accounts.user(name).collections & (set(had) - set(collections)))
    return {"notice": visit.say("account_saved")}


def remove_user(visit: Visit, name: str) -> Reply:
    visit.library.accounts.remove(name)
    return {"notice": visit.say("account_removed", name=name)}


def token_form(visit: Visit, name: str) -> Reply:
    return {"dialog": visit.render("people.token_form", user=visit.library.accounts.user(name))}


def make_token(
    visit: Visit,
    name: str,
    label: Annotated[str, Field(min_length=1, max_length=60)],
    days: Annotated[int, Field(ge=0, le=36500)] = 0,
) -> Reply:
    token = visit.library.accounts.new_token(name, label, days or None)
    return {"dialog": visit.render("people.new_token", token=token)}


def revoke_token(visit: Visit, name: str, label: str) -> Reply:
    visit.library.accounts.revoke_token(name, label)
    return {"notice": visit.say("token_revoked")}


VIEW = View(
    people,
    (user_form, add_user, save_user, remove_user, token_form, make_token, revoke_token),
    search="search_people",
    admin=True,
)
