"""Tables of the library's state, its files, and what was extracted from them."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table

from doc2dial.store.tables.base import Location, Moment, Words, metadata

library = Table(
    "library",
    metadata,
    Column("id", Words, primary_key=True),
    Column("last_number", BigInteger, nullable=False),
    Column("generation", BigInteger, nullable=False),
    Column("published", BigInteger, nullable=False),
    Column("embedding_model", Words),
    Column("embedding_id", Words),
    Column("space", Words, nullable=False),
    Column("index_name", Words, nullable=False),
    Column("folder", Location),
    Column("folder_inode", Words),
)

documents = Table(
    "documents",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Words, nullable=False, index=True),
    Column("collection", Words, nullable=False),
    Column("origin", Location),
    Column("file", Words, index=True),
    Column("signature", Words),
    Column("schema_choice", Words),
    Column("standing", Words, nullable=False),
    Column("key", BigInteger, index=True),
    Column("duplicate", Boolean, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("failure", Words),
    Column("failed_at", Moment),
    Column("failed_signature", Words),
    Column("upload_folder", Words),
    Column("origin_file", Words),
)

folders = Table(
    "folders",
    metadata,
    Column("path", Location, nullable=False),
    Column("collection", Words, nullable=False),
)

# Originals whose rows a purge has deleted, until their words are off the disk too.
purged_files = Table("purged_files", metadata, Column("file", Words, nullable=False))

readings = Table(
    "readings",
    metadata,
    Column("file", Words, primary_key=True),
    Column("stamp", Words, nullable=False),
    Column("blocks", LargeBinary, nullable=False),
)

extractions = Table(
    "extractions",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("document", ForeignKey("documents.id"), nullable=False, index=True),
    Column("version", Integer, nullable=False),
    Column("added_at", Moment, nullable=False),
    Column("file", Words, nullable=False, index=True),
    Column("name", Words, nullable=False),
    Column("title", Words, nullable=False),
    Column("searchable", Words, nullable=False),
    Column("pages", Integer, nullable=False),
    Column("schema", Words),
    Column("sections", Integer, nullable=False),
    Column("facts", Integer, nullable=False),
    Column("stamps", JSON, nullable=False),
    Column("page_sizes", LargeBinary, nullable=False),
    Column("found_facts", LargeBinary, nullable=False),
    Column("identity", JSON),
)

sections = Table(
    "sections",
    metadata,
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("path", JSON, nullable=False),
    Column("level", Integer, nullable=False),
    Column("parent", Integer),
    Column("page", Integer, nullable=False),
    Column("text", Words, nullable=False),
    Column("layout", LargeBinary),
    Column("printed", Words),
)

facts = Table(
    "facts",
    metadata,
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("subject", Words, nullable=False),
    Column("relation", Words, nullable=False),
    Column("section", Integer, nullable=False),
    Column("spans", JSON, nullable=False),
    Column("value", Words),
    Column("confidence", Double, nullable=False),
    Column("in_heading", Boolean, nullable=False),
    Column("page", Integer, nullable=False),
    Column("object", Words, nullable=False),
    Column("clause", Words, nullable=False),
    Column("condition", Words),
    Column("searchable", Words, nullable=False),
    Column("corrected", Boolean, nullable=False),
    Column("about", Words),
    Index(None, "relation", "key"),
)

vectors = Table(
    "vectors",
    metadata,
    Column("key", ForeignKey("extractions.key", ondelete="CASCADE"), primary_key=True),
    Column("space", Words, primary_key=True),
    Column("spans", LargeBinary, nullable=False),
    Column("vectors", LargeBinary, nullable=False),
)
