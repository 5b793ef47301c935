"""Find a document's identity: gather the evidence, choose a title and a brand, and put them together."""

from dataclasses import replace

from doc2dial.core.blocks import Reading
from doc2dial.core.document import Document, Identity
from doc2dial.extraction.identity.aliases import aliases_of
from doc2dial.extraction.identity.brands import brands
from doc2dial.extraction.identity.composing import brand_of, full_name
from doc2dial.extraction.identity.dating import date_of, edition_of
from doc2dial.extraction.identity.name_evidence import evidence_of
from doc2dial.extraction.identity.parties import parties_of
from doc2dial.extraction.identity.titles import stand_in, titles_of
from doc2dial.extraction.identity.words import CONTRACTS, kind_of

IDENTITY_VERSION = 2  # raise it when identities change, so that `reindex` finds them again
_LONGEST_NAME = 200


def add_identity(document: Document, reading: Reading) -> Document:
    """Return the document with its identity. It has the title and headings that were found in `reading`."""
    evidence = evidence_of(reading, document)
    titles = titles_of(evidence) or [stand_in(document)]
    title = titles[0]
    kind = kind_of(title) or kind_of(evidence.file_name)
    parties = parties_of(evidence.text) if kind in CONTRACTS else []
    candidates = brands(evidence, title)
    brand = brand_of(candidates, title, evidence) if len(parties) < 2 else None
    name = full_name(title, brand, parties, evidence)
    identity = Identity(
        name=_clean(name) or _clean(document.source),
        publisher=_clean(brand.publisher or brand.name) if brand and brand.is_issuer else "",
        kind=kind,
        edition=_clean(edition_of(evidence, title)),
        date=date_of(evidence, title),
        aliases=tuple(map(_clean, aliases_of(name, titles, candidates, parties, evidence))),
        parties=tuple(_clean(evidence.recased(party)) for party in parties),
    )
    return replace(document, identity=identity)


def _clean(name: str) -> str:
    """Put a name on one line, cut it to length, and drop the characters that cannot be printed."""
    return " ".join("".join(each if each.isprintable() else " " for each in name[:_LONGEST_NAME]).split())
