"""Settings: flags over `DOC2DIAL_*` variables over one TOML file over the defaults."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, NonNegativeInt, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from doc2dial.core.errors import InputError
from doc2dial.core.limits import Limits

SETTINGS_FILE = "doc2dial.toml"
DEFAULT_LIBRARY = Path("library")
_PATHS = ("library", "structure_model", "facts_model", "reader_model", "ranker_model")

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
ModelName = Annotated[str, AfterValidator(lambda name: str(Path(name).resolve()) if Path(name).is_dir() else name)]


class Settings(BaseSettings):
    """All settings, as `load_settings` makes them. A model that is None means the shipped one."""

    model_config = SettingsConfigDict(
        env_prefix="DOC2DIAL_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid", frozen=True
    )

    library: Folder = DEFAULT_LIBRARY
    database: SecretStr | None = None
    embedding_model: ModelName | None = None
    structure_model: Folder | None = None
    facts_model: Folder | None = None
    reader_model: Folder | None = None
    ranker_model: Folder | None = None
    fact_schema: str | None = None
    schema_folders: tuple[Folder, ...] = ()
    synonyms: dict[str, tuple[str, ...]] = {}
    limits: Limits = Limits()
    workers: NonNegativeInt | None = None
    phrasing_url: str | None = None
    phrasing_model: str | None = None
    phrasing_key: SecretStr | None = None
    phrasing_timeout: float = Field(default=60, gt=0)  # seconds
    phrasing_size: int = Field(default=28_000, ge=6_000)  # UTF-8 bytes of text in one request
    host: str = "127.0.0.1"
    port: int = Field(default=7860, ge=0, le=65535)
    allowed_hosts: tuple[str, ...] = ()

    @property
    def all_schema_folders(self) -> tuple[Path, ...]:
        """The folders named in the settings, and the library's own `schemas` folder if it has one."""
        own = self.library / "schemas"
        return (*self.schema_folders, own) if own.is_dir() else self.schema_folders


def load_settings(library: Path | str | None = None, **flags: Any) -> Settings:
    """Read the settings, ignoring flags that are None. The file is `$DOC2DIAL_CONFIG`, or else the library's."""
    given = {name: value for name, value in {"library": library, **flags}.items() if value is not None}
    folder = Path(library or os.environ.get("DOC2DIAL_LIBRARY") or DEFAULT_LIBRARY).expanduser()
    named = os.environ.get("DOC2DIAL_CONFIG")
    file = Path(named).expanduser() if named else folder / SETTINGS_FILE
    stored = _read(file) if named or file.is_file() else {}
    if not named:
        stored.pop("library", None)

    class Layered(Settings):
        @classmethod
        def settings_customise_sources(  # type: ignore[override]
            cls,
            settings_cls: type[BaseSettings],
            init_settings: PydanticBaseSettingsSource,
            env_settings: PydanticBaseSettingsSource,
            **_: PydanticBaseSettingsSource,
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            return init_settings, env_settings, InitSettingsSource(settings_cls, stored)

    try:
        return Layered(**given)
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise InputError(f"A setting is wrong ({problems}). Mend it in {file} or the DOC2DIAL_* variables.") from None
    except SettingsError as error:
        raise InputError(f'A DOC2DIAL_* variable is wrong: {error}. Write a list as JSON: ["a", "b"].') from None


def _read(file: Path) -> dict[str, Any]:
    """The file's settings, with its relative paths taken from its own folder."""
    try:
        stored = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"The settings file {file} cannot be read: {error}. Mend it or move it away.") from None

    def placed(path: object) -> object:
        return file.parent / Path(path).expanduser() if isinstance(path, str) else path

    stored |= {name: placed(stored[name]) for name in _PATHS if name in stored}
    if isinstance(stored.get("schema_folders"), list):
        stored["schema_folders"] = [placed(path) for path in stored["schema_folders"]]
    if (file.parent / str(stored.get("embedding_model", "-"))).is_dir():
        stored["embedding_model"] = str(placed(stored["embedding_model"]))
    if str(stored.get("fact_schema")).endswith(".toml"):
        stored["fact_schema"] = str(placed(stored["fact_schema"]))
    return stored
