"""Which words of a turn only name a document, and are left out of the search within it."""

from doc2dial.core.document import Span
from doc2dial.core.text import fold
from doc2dial.dialogue.language import cue, heard, is_product, word_set
from doc2dial.dialogue.names.features import is_topical
from doc2dial.dialogue.names.overlap import Matcher, Overlap


def naming_words(matcher: Matcher, overlap: Overlap) -> tuple[Span, ...]:
    """The spans to drop from the question, as "under my Acme policy,". Words that match no name are kept."""
    folded, span = matcher.folded, matcher.name_span(overlap)
    if not overlap.kind and not cue("name_ends").match(folded, span.end):
        span = _without_everyday_end(matcher, overlap)
    start, end = with_lead_in(folded, span)
    set_off = not folded[:start].strip() and cue("pause").match(folded, span.end)
    if not set_off and _belongs_to_question(matcher, overlap):
        return ()
    matches = [one for one in overlap.inside if one.name] or overlap.inside
    matched = {position for match in matches for position in (match.form.first, match.form.last)}
    spared = [
        token
        for position, token in enumerate(matcher.tokens)
        if span.start <= token.start < span.end and position not in matched and token.stands_alone
        if token.term not in word_set("fillers") and not heard("kind", token.text)
    ]
    edges = [start, *(at for token in spared for at in (token.start, token.end)), end]
    return tuple(Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True))


def with_lead_in(folded: str, name: Span) -> Span:
    """A name's span, widened over the words that only introduce or close it."""
    before = cue("before_name").search(folded, 0, name.start)
    after = cue("after_name").match(folded, name.end)
    return Span(before.start() if before else name.start, after.end() if after else name.end)


def _belongs_to_question(matcher: Matcher, overlap: Overlap) -> bool:
    """Whether the name is also a topic, as a party or a law's subject is unless a word such as "Act" follows it."""
    listing = matcher.directory.listings[overlap.key]
    identity = listing.identity
    kind = overlap.kind.of(matcher.folded) if overlap.kind else ""
    if identity.parties or is_topical(listing) or not any(match.name for match in overlap.inside):
        return not kind
    if identity.publisher or is_product(listing.schema) or matcher.tokens[overlap.first].text.isascii():
        return False
    return not kind or (kind != fold(identity.kind) and bool(heard("product_kind", kind)))


def _without_everyday_end(matcher: Matcher, overlap: Overlap) -> Span:
    """The name's span without its last everyday words, which may begin the question when no mark ends the name."""
    last = overlap.last
    paired = {match.form.last for match in overlap.inside if match.form.first < match.form.last}
    while forms := [
        form
        for form in matcher.forms
        if form.last == last and form.first > overlap.first and form.text in matcher.model.everyday
        if not matcher.is_capitalised(form.first) and not (form.text.isascii() and last in paired)
    ]:
        last = forms[0].first - 1
    return matcher.span(overlap.first, last)
