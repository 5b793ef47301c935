"""The documents that a question such as "which travel policies...?" is about."""

import re

from doc2dial.core.document import Listing
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import heard
from doc2dial.dialogue.names.editions import superseded
from doc2dial.dialogue.names.forms import forms_of, tokens_of
from doc2dial.dialogue.relations import AskedRelation

_FAMILIES = ("insurance", "contract", "official")


def listed_pool(context: Context, words: re.Match[str] | None, asked: AskedRelation | None) -> tuple[int, ...]:
    """The newest edition of each document that words such as "which travel policies" describe. It may be none."""
    listings, groups = context.corpus.listings, words.groupdict() if words else {}
    kind = groups.get("kind") or groups.get("han_kind") or groups.get("han_last_kind") or ""
    keys = context.allowed - superseded(context.directory, context.allowed)
    schemas = context.corpus.schemas
    stating = {name for name, one in schemas.items() if asked and asked.relation.name in one.by_name}
    family = next((one for one in _FAMILIES if heard(f"list_of_{one}", kind)), None)
    of_family = {name for name, one in schemas.items() if one.family == family}
    wanted = of_family & stating or (stating if asked and asked.by_label else None) or of_family or stating
    if wanted:
        keys = frozenset(key for key in keys if listings[key].schema in wanted or _is_called(listings[key], kind))
    for form in forms_of(tokens_of(groups.get("sort") or groups.get("han_sort") or "")):
        keys = keys.intersection(context.directory.having(form.text)) or keys
    return tuple(sorted(keys))


def _is_called(listing: Listing, kind: str) -> bool:
    """Whether a document without a schema calls itself by this kind. An agreement is a contract."""
    own = {token.term for token in tokens_of(listing.identity.kind)}
    is_contract = all(heard("list_of_contract", one) for one in (kind, listing.identity.kind))
    return not listing.schema and bool(own) and (is_contract or own == {token.term for token in tokens_of(kind)})
