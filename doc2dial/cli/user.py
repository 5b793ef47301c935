"""Commands that manage accounts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from doc2dial.cli.common import LibraryOption, complain
from doc2dial.core.terminal import printable

if TYPE_CHECKING:
    from doc2dial.library.accounts import Accounts

app = typer.Typer(help="Manage readers, admins and API tokens.", no_args_is_help=True)

Collections = Annotated[list[str], typer.Argument(help="Names of collections.")]
NewCollection = Annotated[bool, typer.Option("--new-collection", help="Grant a collection that has no documents yet.")]
FromInput = Annotated[bool, typer.Option("--password-stdin", help="Read the password from standard input.")]


@contextmanager
def _accounts(folder: Path | None) -> Iterator["Accounts"]:
    from doc2dial.library import Library

    with Library(folder, create=False) as library:
        yield library.accounts


def _password(from_input: bool) -> str:
    if from_input:
        return typer.get_text_stream("stdin").readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


@app.command()
def add(
    name: str,
    admin: Annotated[bool, typer.Option("--admin", help="Sees and changes everything.")] = False,
    collection: Annotated[list[str] | None, typer.Option(help="A collection to grant. Repeat it for more.")] = None,
    new: NewCollection = False,
    create: Annotated[bool, typer.Option("--new-library", help="Make the library if it is not there.")] = False,
    from_input: FromInput = False,
    library: LibraryOption = None,
) -> None:
    """Add a reader or an admin. From the first account on, everyone must log in."""
    from doc2dial.library import Library

    with Library(library, create=create) as opened:
        opened.accounts.add(name, _password(from_input), admin, collection or (), new=new)
    hint = "" if admin or collection else f" They see nothing until: doc2dial user grant {name} default"
    complain(f"Added {name} to the library in {opened.settings.library}.{hint}")


@app.command("list")
def list_users(library: LibraryOption = None) -> None:
    """Show each account, its collections and its tokens."""
    with _accounts(library) as accounts:
        for user in accounts.users():
            rights = "admin" if user.admin else f"reads {', '.join(sorted(user.collections)) or 'nothing'}"
            typer.echo(printable(f"{user.name}  {rights}"))
            for each in accounts.tokens(user.name):
                until = f", until {each.expires_at:%Y-%m-%d}" if each.expires_at else ""
                typer.echo(printable(f"  token {each.label}, made {each.created_at:%Y-%m-%d}{until}"))


@app.command()
def remove(name: str, library: LibraryOption = None) -> None:
    """Remove an account and its tokens. Its conversations pass to the admins."""
    with _accounts(library) as accounts:
        accounts.remove(name)
        if not accounts.exist():
            complain("No account is left, so nobody can log in. Add one, or run `doc2dial user login-off`.")


@app.command()
def login_off(library: LibraryOption = None) -> None:
    """Once every account is removed, let anyone on this machine in as an admin again."""
    with _accounts(library) as accounts:
        accounts.turn_login_off()


@app.command()
def password(name: str, from_input: FromInput = False, library: LibraryOption = None) -> None:
    """Set a new password, and end the user's logins and API tokens."""
    with _accounts(library) as accounts:
        accounts.set_password(accounts.user(name).name, _password(from_input))


@app.command()
def role(name: str, admin: Annotated[bool, typer.Option("--admin/--reader")], library: LibraryOption = None) -> None:
    """Make a user an admin or a reader."""
    with _accounts(library) as accounts:
        accounts.set_admin(name, admin)


@app.command()
def grant(name: str, collections: Collections, new: NewCollection = False, library: LibraryOption = None) -> None:
    """Let a reader see these collections."""
    with _accounts(library) as accounts:
        accounts.grant(name, collections, new=new)


@app.command()
def revoke(name: str, collections: Collections, library: LibraryOption = None) -> None:
    """Take these collections from a reader."""
    with _accounts(library) as accounts:
        accounts.revoke(name, collections)


@app.command()
def token(
    name: str,
    label: Annotated[str, typer.Option(help="Tells a user's tokens apart.")] = "default",
    days: Annotated[int | None, typer.Option(min=1, max=36500, help="It never expires by default.")] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End the token with this label instead.")] = False,
    library: LibraryOption = None,
) -> None:
    """Print a new API token with this user's rights. It cannot be shown again."""
    with _accounts(library) as accounts:
        if revoke:
            accounts.revoke_token(name, label)
        else:
            typer.echo(accounts.new_token(name, label, days))
