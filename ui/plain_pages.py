"""The pages that need no script: logging in, changing a password, and the server's own failure."""

from doc2dial.ui.rendering import render


def login_page(language: str, name: str = "", error: str | None = None) -> str:
    return render(language, "plain_pages.login", name=name, error=error)


def password_page(language: str, name: str, error: str | None = None, changed: bool = False) -> str:
    return render(language, "plain_pages.password", name=name, error=error, changed=changed)


def unavailable_page(language: str) -> str:
    return render(language, "plain_pages.unavailable")
