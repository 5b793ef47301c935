"""Invented wording, from the grammars in `en.toml` and `zh.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

_FIELD = re.compile(r"<(\w+)>")
_CHOICE = re.compile(r"\[([^\[\]]*/[^\[\]]*)\]")
_NUMBER = re.compile(r"<(\d+)-(\d+)>")


@cache
def _grammar(language: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{language}.toml").read_text(encoding="utf-8"))


class Vocabulary:
    """One document's words. In a template `<name>` is an entry of that list, `[a/b]` a choice and `<1-9>` a number.

    A name with a capital keeps its first value for the whole document. A genre's lists hide the common ones.
    """

    def __init__(self, language: str, genre: str, random: Random) -> None:
        self.lists: dict[str, list[str] | str] = _grammar(language)["common"] | _grammar(language)[genre]
        self.random = random
        self.fixed: dict[str, str] = {}

    def template(self, name: str) -> str:
        """One entry of a list, unfilled. A list of short entries may be one string with `;` between them."""
        entries = self.lists[name]
        return self.random.choice(entries.split(";") if isinstance(entries, str) else entries).strip()

    def say(self, name: str) -> str:
        text = self.fixed.get(name) or self.fill(self.template(name))
        if name[0].isupper():
            self.fixed[name] = text
        return text

    def fill(self, template: str) -> str:
        while _CHOICE.search(template):
            template = _CHOICE.sub(lambda choice: self.random.choice(choice[1].split("/")), template)
        template = _NUMBER.sub(lambda bounds: str(self.random.randint(int(bounds[1]), int(bounds[2]))), template)
        return _FIELD.sub(lambda field: self.say(field[1]), template)
