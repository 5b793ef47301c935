import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_path_in_the_architecture_page_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"))
    assert len(paths) > 50
    assert [path for path in paths if not (ROOT / path).exists() and not (ROOT / "doc2dial" / path).exists()] == []
