"""Running the Alembic revisions. Imported only when a database is behind, since Alembic is slow to load."""

from importlib.resources import files
from threading import Lock

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

SCRIPTS = str(files("doc2dial.migrations"))
_LOCK = Lock()  # Alembic keeps its context in module globals


def upgrade(connection: Connection, revision: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS.replace("%", "%%"))
    with _LOCK:
        command.upgrade(config, revision)
