import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).parent.parent
MAPPED = ("extraction", "retrieval", "ui", "migrations")


def test_a_checkout_without_links_builds_a_wheel_with_every_file_under_one_name(tmp_path):
    for folder in ("doc2dial", *MAPPED):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", *MAPPED))
    expected = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=tmp_path, check=True)
    with ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        files = [each for each in wheel.infolist() if ".dist-info/" not in each.filename]
    assert {each.filename for each in files} == {f"doc2dial/{name.removeprefix('doc2dial/')}" for name in expected}
    assert sum(each.file_size for each in files if "/weights/" in each.filename) <= 40_000_000
