import os
import subprocess
import sys

from doc2dial import Library


def test_piped_chinese_is_utf8_whatever_the_code_page(tmp_path):
    (tmp_path / "条款.md").write_text("# 保险条款\n\n## 宽限期\n\n宽限期为六十日。", encoding="utf-8")
    with Library(tmp_path / "library", workers=0) as library:
        library.ingest(tmp_path / "条款.md")
    command = [sys.executable, "-m", "doc2dial", "list", "--library", tmp_path / "library"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "条款.md" in done.stdout.decode()
