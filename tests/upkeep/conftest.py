from tests.support.library import database, empty, folder, library, postgresql  # noqa: F401
