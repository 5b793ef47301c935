"""Commands that serve."""

from contextlib import suppress
from typing import Annotated

import typer

from doc2dial.cli.common import LibraryOption, complain

app = typer.Typer()


@app.command()
def serve(
    library: LibraryOption = None,
    port: Annotated[int | None, typer.Option(help="7860 by default; 0 takes a free one.")] = None,
    host: Annotated[str | None, typer.Option(help="Any but the default, 127.0.0.1, needs an account.")] = None,
) -> None:
    """Serve the page and the HTTP APIs."""
    from doc2dial.api import server
    from doc2dial.library import Library

    with Library(library, port=port, host=host) as opened, suppress(KeyboardInterrupt):
        server.serve(opened, lambda address: complain(f"Serving {opened.count():,} documents at {address}"))


@app.command()
def mcp(
    library: LibraryOption = None,
    user: Annotated[str | None, typer.Option(help="Show only what this account may see.")] = None,
) -> None:
    """Offer search, contents, sections and facts to an agent, over MCP on standard input and output."""
    from doc2dial.api.agents import create_mcp_server
    from doc2dial.library import Library

    with Library(library, create=False) as opened:

        def seen() -> Library:
            return opened if user is None else opened.seen_by(opened.accounts.user(user))

        seen()
        create_mcp_server(seen).run()
