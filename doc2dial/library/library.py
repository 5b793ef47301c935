"""The one public class. Each method hands its work to a module with one job.

Modules that load models or indexes are imported where they are used, so that listing a library is quick.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, Self

from doc2dial.core.answer import Answer, Citation, Message
from doc2dial.core.blocks import Box
from doc2dial.core.corrections import ListedCorrection
from doc2dial.core.difference import Difference
from doc2dial.core.document import Document, Fact, Span
from doc2dial.core.filters import Filter
from doc2dial.core.records import Edition, Failure, StatedFact
from doc2dial.core.report import OnProgress, Outcome, Report, Stage, quietly
from doc2dial.core.schema import Schema
from doc2dial.core.settings import Settings, load_settings
from doc2dial.core.viewer import OWNER, Viewer
from doc2dial.ingest.options import IngestOptions
from doc2dial.library import activity, conversations, corrections, documents, facts, renaming, tagging
from doc2dial.library.access import Access, Within
from doc2dial.library.conversations import Conversation
from doc2dial.library.corpus import CorpusCache
from doc2dial.library.documents import Facets
from doc2dial.library.fact_table import FactTable
from doc2dial.library.labels import export_corrected
from doc2dial.library.redaction import redact_stored
from doc2dial.library.references import Reference, select
from doc2dial.library.review import Review
from doc2dial.library.review_tables import ReviewTables
from doc2dial.library.schemas import schemas_of
from doc2dial.library.tagging import Tagging
from doc2dial.store.activity import Action, Activity
from doc2dial.store.conversations import StoredConversation, StoredTurn
from doc2dial.store.lookup import Order
from doc2dial.store.storage import Storage
from doc2dial.upkeep import backup, remove

if TYPE_CHECKING:
    from PIL.Image import Image

    from doc2dial.ingest.workers import Workers
    from doc2dial.library.accounts import Accounts
    from doc2dial.upkeep.check import CheckReport

Paths = Path | str | Iterable[Path | str]


class Library:
    """A folder of documents to ask. Any number of threads and processes may use it at once.

        with Library("library") as library:
            library.ingest("policies")
            chat = library.converse()
            print(chat.ask("What is the grace period?").reply)

    Keyword arguments are settings, over the environment and the settings file. What changes the library raises
    `AccessError` unless the viewer is an admin. What the viewer may not see is left out of lists, and raises
    `NotFoundError` when it is named.
    """

    def __init__(self, folder: Path | str | Settings | None = None, *, create: bool = True, **settings: Any) -> None:
        chosen = folder if isinstance(folder, Settings) else load_settings(folder, **settings)
        storage = Storage(chosen, create)
        remove.finish_purge(storage)
        self._access = Access(storage, CorpusCache(storage), OWNER)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._access.corpora.release()
        self._access.storage.database.close()

    @property
    def settings(self) -> Settings:
        return self._access.storage.settings

    @property
    def viewer(self) -> Viewer:
        return self._access.viewer

    @property
    def accounts(self) -> "Accounts":
        from doc2dial.library.accounts import Accounts

        return Accounts(self._access.as_admin().database, self.viewer.name)

    @property
    def review(self) -> Review:
        """The queue of unanswered questions, and the answers that admins checked."""
        return Review(self._access)

    @property
    def tables(self) -> ReviewTables:
        """The review tables: documents by questions, with answers that people approve or correct."""
        return ReviewTables(self._access)

    def keep_tables_filled(self, stop: Event) -> None:
        """Fill everybody's review tables as they and the documents change, until `stop` is set. A server runs this."""
        from doc2dial.library.review_tables.filling import keep_filled

        self._access.as_admin()
        keep_filled(lambda: self._access, stop)

    def activity(self, search: str = "", offset: int = 0, limit: int | None = 200) -> list[Activity]:
        """Who changed what, latest first. Each word of `search` must be in an entry's names."""
        return activity.latest(self._access, search, offset, limit)

    def seen_by(self, viewer: Viewer) -> Self:
        """The same library with this viewer's rights. It costs nothing, and needs no closing."""
        seen = copy(self)
        seen._access = Access(self._access.as_admin(), self._access.corpora, viewer)
        return seen

    # Asking

    def ask(self, question: str | Sequence[Message], within: Within = None) -> Answer:
        """Answer a question, or the last of these messages given the others. Nothing is stored."""
        return deque(self.stream(question, within), 1)[0]

    def stream(self, question: str | Sequence[Message], within: Within = None) -> Iterator[Answer]:
        """As `ask`, after the growing drafts of the reply if phrasing is on. The last is final."""
        from doc2dial.library.asking import answers

        return answers(self._access, [Message("user", question)] if isinstance(question, str) else question, within)

    def search(self, query: str, limit: int = 10, within: Within = None) -> list[Citation]:
        """The best sections by words and meaning, each with its best passage as the highlight."""
        from doc2dial.library.asking import search

        return search(self._access, query, limit, within)

    def starters(self, within: Within = None) -> list[str]:
        """Questions that these documents can answer."""
        from doc2dial.library.asking import starters

        return starters(self._access, within)

    def warm_up(self) -> None:
        """Load the indexes and models now, so that the first question does not wait for them."""
        from doc2dial.library.asking import warm_up

        warm_up(self._access)

    def converse(self, conversation_id: str | None = None) -> Conversation:
        """Begin a stored conversation, or take up one of the viewer's own."""
        return Conversation.of(self._access, conversation_id)

    def conversations(self, limit: int | None = None, search: str = "") -> list[StoredConversation]:
        """The viewer's own conversations, latest first. Each word of `search` must be in the title or a question."""
        return conversations.owned(self._access, limit, search)

    def vote(self, turn_id: str, value: int) -> None:
        """Rate an answer: 1 for thumbs up, -1 for down, 0 to take it back."""
        conversations.vote(self._access, turn_id, value)

    def gaps(self, offset: int = 0, limit: int | None = 200) -> list[StoredTurn]:
        """Everybody's questions that went unanswered or were voted down, latest first."""
        return conversations.gaps(self._access, offset, limit)

    # Documents

    def documents(
        self,
        search: str = "",
        offset: int = 0,
        limit: int | None = None,
        *,
        collection: str | None = None,
        removed: bool = False,
        order: Order = "name",
        descending: bool = False,
        within: Within = None,
    ) -> list[Edition]:
        """The documents that answer, or the `removed` ones. Each word of `search` must be in the name or title."""
        return documents.listed(self._access, search, offset, limit, collection, removed, order, descending, within)

    def count(
        self, search: str = "", *, collection: str | None = None, removed: bool = False, within: Within = None
    ) -> int:
        """How many documents `documents` would list."""
        return documents.count(self._access, search, collection, removed, within)

    def facets(self) -> Facets:
        """The documents' tags, kinds and publishers, to make a `Filter` of."""
        return documents.facets(self._access)

    def narrowed(self, within: Within, filter: Filter) -> Within:
        """Those of these documents that match the filter, to be given as `within`."""
        return documents.narrowed(self._access, within, filter)

    def collections(self) -> dict[str, int]:
        """How many documents each collection has."""
        return documents.collection_sizes(self._access)

    def edition(self, key: int) -> Edition:
        """The edition with this key, current or not."""
        return self._access.edition(key)

    def editions(self, keys: Collection[int]) -> dict[int, Edition]:
        """As `edition` for several keys, leaving out those that are not there to be seen."""
        return self._access.editions(keys)

    def find(self, reference: int | str | Path) -> Edition:
        """The edition with this key, or the current one of the document with this name or path."""
        return self._access.find(reference)

    def versions(self, key: int) -> list[Edition]:
        """The latest extraction of each version of this key's document, oldest version first."""
        return documents.versions(self._access, key)

    def previous(self, key: int) -> Edition:
        """The version before this key's."""
        return documents.previous(self._access, key)

    def document(self, key: int) -> Document:
        """The sections and facts under this key. An old key gives the text as it was."""
        return documents.load(self._access, key)

    def original(self, key: int) -> Path:
        """The stored file, which must not be changed."""
        return documents.original(self._access, key)

    def page_image(self, key: int, page: int, scale: float = 1.5) -> "Image":
        """A picture of one page. `scale` is in pixels a point."""
        return documents.page_image(self._access, key, page, scale)

    def boxes(self, key: int, section: int, span: Span | None = None, *, in_heading: bool = False) -> list[Box]:
        """Where these words of a section's text or heading are printed; all of it without a `span`."""
        return documents.boxes(self._access, key, section, span, in_heading)

    def diff(self, old: int, new: int) -> Difference:
        """The clauses and facts that differ between two keys: two versions, or two documents."""
        from doc2dial.library.diff import between

        return between(self._access, old, new)

    def rename(
        self,
        document: int | str | Path,
        name: str | None = None,
        *,
        aliases: Iterable[str] | None = None,
        publisher: str | None = None,
        date: str | None = None,
    ) -> Edition:
        """Change these parts of a document's identity, in this and later versions. `aliases` is the whole list."""
        return activity.renamed(self._access, renaming.rename(self._access, document, name, aliases, publisher, date))

    def reset_name(self, document: int | str | Path) -> Edition:
        """Go back to the identity that was found in the file."""
        return activity.renamed(self._access, renaming.reset(self._access, document))

    def tag(
        self, *documents: Reference, add: Iterable[str] = (), remove: Iterable[str] = (), from_folders: bool = False
    ) -> int:
        """Put tags on documents or take them off, in this and later versions. Returns how many documents changed.

        `from_folders` tags each with the names of its folders below the one given, or those that it was uploaded in.
        """
        change, chosen = Tagging.of(add, remove, from_folders), select(self._access, documents)
        return tagging.tag(self._access, chosen.records, change, chosen.folders)

    # Facts

    def schemas(self) -> dict[str, Schema]:
        """The fact schemas by name. Their relations carry the labels in each language."""
        return schemas_of(self._access.storage)

    def relations(self) -> dict[str, int]:
        """How many facts of each relation the documents state."""
        return facts.relation_counts(self._access)

    def facts(
        self,
        relations: Collection[str] = (),
        within: Within = None,
        search: str = "",
        offset: int = 0,
        limit: int | None = None,
    ) -> list[StatedFact]:
        """The facts of these relations, or of all. Each word of `search` must be in the subject, value or clause."""
        return facts.stated(self._access, relations, within, search, offset, limit)

    def fact_table(
        self,
        relations: Sequence[str] = (),
        within: Within = None,
        search: str = "",
        offset: int = 0,
        limit: int | None = None,
    ) -> FactTable:
        """A table of documents by relations. `search`, `offset` and `limit` choose the rows as in `documents`."""
        return facts.table(self._access, relations, within, search, offset, limit)

    # Corrections. Each names the `key` that was looked at, and returns the document's key afterwards.
    # `ConflictError` means that the same heading or fact was corrected, or its text changed, since that key.

    def corrections(self, key: int | None = None) -> list[ListedCorrection]:
        """Those of this key's document, or of all documents, oldest first. Lapsed ones are among them."""
        return corrections.listed(self._access, key)

    def correct_heading(self, key: int, section: int, *, title: str | None = None, level: int | None = None) -> int:
        """Retitle a section, or move it to another level."""
        return corrections.correct_heading(self._access, key, section, title, level)

    def remove_heading(self, key: int, section: int) -> int:
        """Make a section's heading body text, which joins the section before."""
        return corrections.remove_heading(self._access, key, section)

    def add_heading(self, key: int, section: int, span: Span, level: int | None = None) -> int:
        """Make a heading of a line of a section's text, or of its opening words."""
        return corrections.add_heading(self._access, key, section, span, level)

    def correct_fact(self, key: int, old: Fact | None, new: Fact | None) -> int:
        """Replace a fact; add one if `old` is None, or delete it if `new` is.

        A new fact's `clause` may be its `object`, for the sentence around that; its `subject` may be empty.
        """
        return corrections.correct_fact(self._access, key, old, new)

    def undo_correction(self, key: int, correction_id: int) -> int:
        return corrections.undo(self._access, key, correction_id)

    def export_corrections(self, folder: Path | str) -> list[Path]:
        """Write each corrected document and its labels, for `doc2dial train`. Returns the documents' paths."""
        return export_corrected(self._access.as_admin(), Path(folder))

    # Adding documents

    def ingest(
        self,
        paths: Paths,
        collection: str | None = None,
        *,
        schema: str | None = None,
        tags: Iterable[str] = (),
        tag_folders: bool = False,
        prune: bool = False,
        revive: bool = False,
        dry_run: bool = False,
        ray: str | None = None,
        progress: OnProgress = quietly,
    ) -> Report:
        """Bring the library into step with these files and folders. A file that fails is in the report.

        `prune` takes out documents whose files are deleted; `revive` brings back those that a person removed.
        `schema` is remembered for each document, until "auto" is given. `ray` is a cluster's address.
        `tags` go on every document under the paths; `tag_folders` adds the names of the subfolders that each is in.
        """
        from doc2dial.ingest.flow import ingest

        options = IngestOptions(collection, schema, prune, revive)
        paths, change = _listed(paths), Tagging.of(tags, from_folders=tag_folders)
        report = ingest(self._access.as_admin(), paths, options, self._workers(ray), progress, dry_run)
        return report if dry_run else self._ingested(report, paths, change)

    def watch(
        self,
        paths: Paths,
        collection: str | None = None,
        *,
        schema: str | None = None,
        tags: Iterable[str] = (),
        tag_folders: bool = False,
        prune: bool = False,
        ray: str | None = None,
        progress: OnProgress = quietly,
        stop: Event | None = None,
    ) -> Iterator[Report]:
        """Ingest now and after each change, until `stop` is set. A file that failed waits until it changes."""
        from doc2dial.ingest.watch import keep_in_step

        options = IngestOptions(collection, schema, prune)
        watched, change = _listed(paths), Tagging.of(tags, from_folders=tag_folders)
        reports = keep_in_step(self._access.as_admin(), watched, options, self._workers(ray), progress, stop)
        return (self._ingested(report, watched, change) for report in reports)

    def upload(
        self,
        name: str,
        data: bytes,
        collection: str | None = None,
        *,
        schema: str | None = None,
        replaces: int | None = None,
        tags: Iterable[str] = (),
        tag_folders: bool = False,
    ) -> Outcome:
        """Add one file, or a new version of the document with that name. If it fails, the outcome says why.

        `name` may be a relative path, such as "acme/agreement.pdf". `replaces` is a key of the document that the
        file is a new version of, whatever its name.
        """
        from doc2dial.ingest.upload import upload

        storage, document = self._access.as_admin(), None if replaces is None else self.edition(replaces).document
        change = Tagging.of(tags, from_folders=tag_folders)
        outcome = upload(storage, name, data, IngestOptions(collection, schema), self._workers(), document)
        activity.logged(self._access, Report([outcome]))
        tagging.tag_uploaded(self._access, None if outcome.error else outcome.key, change)
        return outcome

    def reindex(
        self, *documents: Reference, stage: Stage | None = None, ray: str | None = None, progress: OnProgress = quietly
    ) -> Report:
        """Redo what is stale in these documents, or in all. `stage`, and those after it, are redone regardless."""
        from doc2dial.ingest.reindex import reindex

        chosen = {record.id for record in select(self._access, documents).records} if documents else None
        return reindex(self._access.as_admin(), chosen, stage and Stage(stage), self._workers(ray), progress)

    def failures(self) -> list[Failure]:
        """The files that did not go in, latest first."""
        return documents.failures(self._access)

    def dismiss_failure(self, failure_id: int) -> None:
        documents.dismiss_failure(self._access, failure_id)

    # Upkeep

    def remove(self, *documents: Reference, purge: bool = False, dry_run: bool = False) -> Report:
        """Take documents out of every answer at once. Old conversations still open them, unless you `purge` them."""
        storage, records = self._access.as_admin(), select(self._access, documents, removed_too=purge).records
        if dry_run:
            return remove.preview(storage, records)
        if purge:
            self._access.corpora.release()
        report = remove.remove(storage, records, purge, redact_stored)
        return activity.logged(self._access, report, Action.PURGED if purge else Action.REMOVED)

    def reinstate(self, *documents: Reference) -> Report:
        """Bring back documents that were removed and not purged, with their versions and corrections."""
        from doc2dial.upkeep.reinstate import reinstate

        records = select(self._access, documents, removed_too=True).records
        report = reinstate(self._access.as_admin(), records, self._workers())
        return activity.logged(self._access, report, Action.RESTORED)

    def move(self, *documents: Reference, collection: str) -> Report:
        """Put documents in a collection. A folder keeps it, so that its new files join it too."""
        from doc2dial.upkeep.move import move

        chosen = select(self._access, documents)
        return activity.logged(self._access, move(self._access.as_admin(), chosen.records, chosen.folders, collection))

    def check(self, *, repair: bool = False, progress: OnProgress = quietly) -> "CheckReport":
        """Verify the database, the originals and the indexes against each other. `repair` rebuilds what is derived."""
        from doc2dial.upkeep import check

        storage = self._access.as_admin()
        return check.repair(storage, self._workers(), progress) if repair else check.check(storage, progress)

    def backup(self, folder: Path | str) -> list[str]:
        """Copy the library, as it is at one moment, to a new folder. Returns the documents with damaged originals."""
        return backup.back_up(self._access.as_admin(), Path(folder))

    @staticmethod
    def restore(source: Path | str, folder: Path | str | None = None, *, database: str | None = None) -> list[str]:
        """Make a new library from a backup. Returns the documents with damaged originals.

        A `database` URL is saved in its settings file.
        """
        return backup.restore(Path(source), load_settings(folder, database=database), database is not None)

    def _ingested(self, report: Report, paths: Sequence[Path | str], change: Tagging) -> Report:
        activity.logged(self._access, report)
        tagging.tag_ingested(self._access, paths, change)
        return report

    def _workers(self, ray: str | None = None) -> "Workers":
        from doc2dial.ingest.workers import Workers

        return Workers(self.settings.workers, ray)


def _listed(paths: Paths) -> list[Path | str]:
    return [paths] if isinstance(paths, Path | str) else list(paths)
