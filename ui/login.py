"""The login page: a plain form that needs no script."""

from markupsafe import Markup

from doc2dial.ui.rendering import FOLDER, render


def login_page(error: str | None, language: str) -> str:
    style = "".join((FOLDER / "static" / name).read_text(encoding="utf-8") for name in ("base.css", "login.css"))
    return render(language, "login.page", error=error, style=Markup(style))
