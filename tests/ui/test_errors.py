import re
from pathlib import Path

import pytest

import doc2dial
from doc2dial.core.errors import InputError, LibraryError, NotFoundError, UnreadableFileError
from doc2dial.core.text import is_chinese
from doc2dial.ui.errors import explain, translations

ERRORS = [
    LibraryError("The original in /srv/library is missing. Run `doc2dial check --repair`."),
    NotFoundError("There is no document 7. `doc2dial list` shows the keys."),
    InputError("Something new is wrong. Run `doc2dial mend`."),
    UnreadableFileError("The file is empty."),
]


@pytest.mark.parametrize("error", ERRORS)
def test_readers_are_told_no_commands_or_paths_and_the_chinese_page_speaks_chinese(error):
    assert not re.search("doc2dial|/srv", explain(error, "en", False))
    assert not re.search("[a-z]", explain(error, "zh", False))
    assert is_chinese(explain(error, "zh", True))


def test_admins_are_told_the_cause():
    assert all("check --repair" in explain(ERRORS[0], language, True) for language in ("en", "zh"))


def test_each_translation_still_has_its_message_in_the_source():
    package = Path(doc2dial.__file__).parent
    source = "".join(
        path.read_text("utf-8") for folder in (package, package / "extraction") for path in folder.rglob("*.py")
    )
    for entry in translations():
        fixed_parts = re.split(r"\(\?P<.*?\)|\[\.\]", entry["when"])
        assert all(part in source for part in fixed_parts), entry["when"]
