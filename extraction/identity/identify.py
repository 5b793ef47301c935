"""From a file's reading to its identity: gather the evidence, choose a title and a brand, and put them together."""

from dataclasses import replace

from doc2dial.core.blocks import Reading
from doc2dial.core.document import Document, Identity
from doc2dial.extraction.identity.aliases import aliases_of
from doc2dial.extraction.identity.brands import brands
from doc2dial.extraction.identity.composing import brand_of, full_name
from doc2dial.extraction.identity.dating import date_of, edition_of
from doc2dial.extraction.identity.evidence import evidence_of
from doc2dial.extraction.identity.parties import parties_of
from doc2dial.extraction.identity.titles import stand_in, titles_of
from doc2dial.extraction.identity.words import CONTRACTS, kind_of

IDENTITY_VERSION = 1  # raise it when identities change, so that `reindex` finds them again


def add_identity(document: Document, reading: Reading) -> Document:
    """`document` has the title and headings that were found in `reading`."""
    evidence = evidence_of(reading, document)
    titles = titles_of(evidence) or [stand_in(document)]
    title = titles[0]
    kind = kind_of(title) or kind_of(evidence.file_name)
    parties = parties_of(evidence.text) if kind in CONTRACTS else []
    candidates = brands(evidence, title)
    brand = brand_of(candidates, title, evidence) if len(parties) < 2 else None
    name = full_name(title, brand, parties, evidence)
    identity = Identity(
        name=name,
        publisher=brand.publisher or brand.name if brand and brand.is_issuer else "",
        kind=kind,
        edition=edition_of(evidence, title),
        date=date_of(evidence, title),
        aliases=tuple(aliases_of(name, titles, candidates, parties, evidence)),
        parties=tuple(map(evidence.recased, parties)),
    )
    return replace(document, identity=identity)
