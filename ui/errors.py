"""The library's errors as the page words them: in its language, and without advice that only an admin can follow."""

import re
import tomllib
from functools import cache

from doc2dial.core import errors
from doc2dial.core.text import is_chinese
from doc2dial.ui.strings import FOLDER, say

# What to say of an error that errors.toml does not list. The others are faults of the server.
_GENERAL = {
    errors.NotFoundError: "error_not_found",
    errors.AccessError: "error_access",
    errors.ConflictError: "error_conflict",
    errors.LimitError: "error_limit",
    errors.InputError: "error_input",
    errors.UnreadableFileError: "error_file",
}


@cache
def translations() -> list[dict[str, str]]:
    return list(tomllib.loads((FOLDER / "errors.toml").read_text(encoding="utf-8"))["error"])


def explain(error: errors.Doc2DialError, language: str, admin: bool) -> str:
    message = str(error)
    general = next((name for kind, name in _GENERAL.items() if isinstance(error, kind)), None)
    if general is None and not admin:
        return say(language, "error_server")
    for entry in translations():
        if match := re.search(entry["when"], message):
            return entry[language].format(**match.groupdict()) if language in entry else message
    names_command = "`" in message
    if (language == "en" or is_chinese(message)) and (admin or not names_command):
        return message
    sentence = say(language, general or "error_server_admin")
    return f"{sentence} ({message})" if admin else sentence
