import pytest

from doc2dial.core.errors import InputError
from doc2dial.core.settings import load_settings


def test_flags_over_variables_over_the_file_over_defaults(tmp_path, monkeypatch):
    text = 'port = 1\nworkers = 1\nhost = "::1"\nfacts_model = "mine"\n[limits]\npages = 4\nfile_megabytes = 2\n'
    (tmp_path / "doc2dial.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    for name, value in {"LIBRARY": str(tmp_path), "PORT": "2", "WORKERS": "2", "LIMITS__PAGES": "7"}.items():
        monkeypatch.setenv(f"DOC2DIAL_{name}", value)

    settings = load_settings(port=3, host=None)
    assert (settings.port, settings.workers, settings.host, settings.embedding_model) == (3, 2, "::1", None)
    assert (settings.limits.pages, settings.limits.file_megabytes) == (7, 2)
    assert settings.facts_model == tmp_path / "mine"


def test_a_named_file_may_name_the_library_and_must_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("DOC2DIAL_CONFIG", str(tmp_path / "desk.toml"))
    with pytest.raises(InputError, match=r"desk\.toml"):
        load_settings()
    (tmp_path / "desk.toml").write_text('library = "policies"')
    assert load_settings().library == tmp_path / "policies"


@pytest.mark.parametrize(
    ("text", "named"),
    [("prot = 1", "prot"), ('port = "high"', "port"), ("port = ", "cannot be read"), ("[limits]\npage = 1", "page")],
)
def test_a_wrong_setting_is_named(tmp_path, text, named):
    (tmp_path / "doc2dial.toml").write_text(text)
    with pytest.raises(InputError, match=named):
        load_settings(tmp_path)


def test_secrets_are_not_shown(tmp_path):
    assert "hush" not in repr(
        load_settings(tmp_path, database="postgresql://me:hush@127.0.0.1/db", phrasing_key="hush")
    )
