"""How the paths of users' files are compared and shown."""

import os
from pathlib import Path, PurePath


def located(path: Path | str) -> Path:
    """One spelling for each place. A link to a file keeps its own name."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for a name such as "~$draft.docx")
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def shown(path: PurePath | str) -> str:
    """A path as text. Bytes that are not valid UTF-8 are replaced."""
    return os.fsencode(path).decode(errors="replace")


def shown_name(path: PurePath) -> str:
    return shown(path.name)
