"""The one public object. Its looking-up is in admin/browsing.py, and its corrections in admin/curating.py."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, Self

from doc2dial.admin import backup, removal
from doc2dial.admin.conversation import Conversation
from doc2dial.admin.curating import Curating
from doc2dial.admin.home import Home
from doc2dial.admin.report import Change, OnProgress, Outcome, Progress, Report, Stage, quietly
from doc2dial.admin.shapes import answer_json, citation_json, difference_json, edition_json, failure_json, stated_json
from doc2dial.admin.view import View
from doc2dial.core.settings import Settings, load_settings
from doc2dial.core.viewer import OWNER, Viewer
from doc2dial.store.records import Edition, Failure, StatedFact, StoredCorrection, Thread, Turn

if TYPE_CHECKING:
    from doc2dial.admin.accounts import Accounts
    from doc2dial.admin.checking import Findings
    from doc2dial.admin.runner import Crew

__all__ = [
    "Change",
    "Conversation",
    "Edition",
    "Failure",
    "Library",
    "Outcome",
    "Progress",
    "Report",
    "Stage",
    "StatedFact",
    "StoredCorrection",
    "Thread",
    "Turn",
    "answer_json",
    "citation_json",
    "difference_json",
    "edition_json",
    "failure_json",
    "stated_json",
]

Paths = Path | str | Iterable[Path | str]
Reference = int | str | Path  # a key, a file's name, its path, or a folder that was ingested


class Library(Curating):
    """A folder of documents to ask. Any number of threads and processes may use it at once.

        with Library("library") as library:
            library.ingest("policies")
            chat = library.converse()
            print(chat.ask("What is the grace period?").reply)

    Keyword arguments are settings, over the environment and the settings file. What changes the library raises
    `AccessError` unless the viewer is an admin.
    """

    def __init__(self, folder: Path | str | Settings | None = None, *, create: bool = True, **settings: Any) -> None:
        chosen = folder if isinstance(folder, Settings) else load_settings(folder, **settings)
        self._view = View(Home(chosen, create), OWNER)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._view.home.database.close()

    @property
    def settings(self) -> Settings:
        return self._view.home.settings

    @property
    def viewer(self) -> Viewer:
        return self._view.viewer

    @property
    def accounts(self) -> "Accounts":
        from doc2dial.admin.accounts import Accounts

        return Accounts(self._view.as_admin().database)

    def seen_by(self, viewer: Viewer) -> Self:
        """The same library with this viewer's rights. It costs nothing, and needs no closing."""
        view = copy(self)
        view._view = View(self._view.as_admin(), viewer)
        return view

    def warm_up(self) -> None:
        """Load the indexes and models now, so that the first question does not wait for them."""
        from doc2dial.admin.asking import warm_up

        warm_up(self._view)

    def ingest(
        self,
        paths: Paths,
        collection: str | None = None,
        *,
        schema: str | None = None,
        prune: bool = False,
        revive: bool = False,
        dry_run: bool = False,
        ray: str | None = None,
        progress: OnProgress = quietly,
    ) -> Report:
        """Bring the library into step with these files and folders. A file that fails is in the report.

        `prune` takes out documents whose files are deleted; `revive` brings back those that a person removed.
        `schema` is remembered for each document, until "auto" is given. `ray` is a cluster's address.
        """
        from doc2dial.admin.planning import Wishes
        from doc2dial.admin.syncing import sync

        wishes = Wishes(collection, schema, prune, revive)
        return sync(self._view.as_admin(), _listed(paths), wishes, self._crew(ray), progress, dry_run)

    def watch(
        self,
        paths: Paths,
        collection: str | None = None,
        *,
        schema: str | None = None,
        prune: bool = False,
        ray: str | None = None,
        progress: OnProgress = quietly,
        stop: Event | None = None,
    ) -> Iterator[Report]:
        """Ingest now and after each change, until `stop` is set. A file that failed waits until it changes."""
        from doc2dial.admin.planning import Wishes
        from doc2dial.admin.syncing import sync
        from doc2dial.admin.watching import moments_to_sync

        home, places, wishes = self._view.as_admin(), _listed(paths), Wishes(collection, schema, prune)
        for _ in moments_to_sync(places, home.folder, stop):
            yield sync(home, places, wishes, self._crew(ray), progress)
            wishes = replace(wishes, again=True)

    def upload(self, name: str, data: bytes, collection: str | None = None, *, schema: str | None = None) -> Outcome:
        """Add one file, or a new version of an upload of that name. If it fails, the outcome says why."""
        from doc2dial.admin.syncing import upload

        return upload(self._view.as_admin(), name, data, collection, schema, self._crew(None))

    def remove(self, *documents: Reference, purge: bool = False, dry_run: bool = False) -> Report:
        """They stop answering at once, and old conversations still open them. `purge` deletes them for good."""
        records = [each for one in documents for each in removal.meant(self._view, one, removed_too=purge)]
        home = self._view.as_admin()
        return removal.foresee(home, records) if dry_run else removal.remove(home, records, purge)

    def reindex(
        self, *documents: Reference, stage: Stage | None = None, ray: str | None = None, progress: OnProgress = quietly
    ) -> Report:
        """Redo what is stale in these documents, or in all. `stage`, and those after it, are redone regardless."""
        from doc2dial.admin.reindexing import reindex

        home = self._view.as_admin()
        chosen = {record.id for one in documents for record in removal.meant(self._view, one)} if documents else None
        return reindex(home, chosen, stage and Stage(stage), self._crew(ray), progress)

    def check(self, *, repair: bool = False, progress: OnProgress = quietly) -> "Findings":
        """Verify the database, the originals and the indexes against each other. `repair` rebuilds what is derived."""
        from doc2dial.admin import checking

        home = self._view.as_admin()
        return checking.repair(home, self._crew(None), progress) if repair else checking.check(home, progress)

    def backup(self, folder: Path | str) -> list[str]:
        """Copy the library, as it is at one moment, to a new folder. Returns the documents with damaged originals."""
        return backup.back_up(self._view.as_admin(), Path(folder))

    @staticmethod
    def restore(source: Path | str, folder: Path | str | None = None, *, database: str | None = None) -> list[str]:
        """Make a new library from a backup. A `database` URL is saved in its settings file. Returns as `backup`."""
        settings = load_settings(folder, database=database)
        lost = backup.restore(Path(source), settings, database is not None)
        with Library(settings) as restored:
            restored._view.home.indexes.catch_up()
        return lost

    def _crew(self, ray: str | None) -> "Crew":
        from doc2dial.admin.runner import Crew

        return Crew(self.settings.workers, ray)


def _listed(paths: Paths) -> list[Path | str]:
    return [paths] if isinstance(paths, Path | str) else list(paths)
