"""The page's HTML. Templates escape every value, so documents, file names and questions stay text."""

import tomllib
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from doc2dial.core.text import is_chinese
from doc2dial.core.viewer import UNASSIGNED
from doc2dial.library.review_tables.export import answer_text
from doc2dial.ui.strings import say
from doc2dial.ui.values import distinct, filter_fields, readable, written

FOLDER = Path(__file__).parent
_ICON = Markup('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>')


@cache
def _environment(language: str) -> Environment:
    icons = tomllib.loads((FOLDER / "icons.toml").read_text(encoding="utf-8"))
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        UNASSIGNED=UNASSIGNED,
        language=language,
        say=partial(say, language),
        icon=lambda name: _ICON.format(icons[name]),
        stylesheet=lambda name: Markup((FOLDER / "static" / f"{name}.css").read_text(encoding="utf-8")),
    )
    environment.filters.update(
        language=lambda text: "zh" if is_chinese(text[:200]) else "en",
        written=partial(written, language=language),
        readable=partial(readable, language=language),
        answer_text=partial(answer_text, language=language),
        distinct=distinct,
        filter_fields=filter_fields,
    )
    return environment


def render(language: str, name: str, /, **values: object) -> str:
    """Call a macro, named as `template.macro`."""
    template, macro = name.split(".")
    return str(getattr(_environment(language).get_template(f"{template}.html").module, macro)(**values))
