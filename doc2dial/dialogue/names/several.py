"""Several documents named in one turn, as a comparison names them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned
from doc2dial.dialogue.language import content_words, cue, heard, is_product, without
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.forms import names_of, tokens_of
from doc2dial.dialogue.names.mentions import PROBABLE, Mention, likeliest_mention
from doc2dial.dialogue.names.model import load_model
from doc2dial.dialogue.names.overlap import Matcher
from doc2dial.dialogue.names.usage import has_words, only_user, proper_names
from doc2dial.retrieval.corpus import Corpus

# Probabilities that words name a document. Standing in a list with a sure name makes up for a low one.
_POSSIBLE_BESIDE_A_NAME = 0.03
_LIKELY_BESIDE_A_NAME = 0.25
_SURE_APART = 0.9  # of each of two rivals' names that stand in no list
_PARTS_READ = 16
_MENTIONS_A_PART = 4
_TOKENS_READ = 160
_RIVALS_TRIED = 50
_PREAMBLE_WORDS = 2
_CAPITALISED = re.compile(r"\b[A-Z]\w{2,}(?: [A-Z]\w+){0,3}")
_CAPITALISED_BEFORE = re.compile(r"(?<=[a-z-] )(?:[A-Z]\w+ ){1,2}$")
_CAPITALISED_AFTER = re.compile(r"(?: [A-Z][a-z]\w+){1,2}")


def find_mentions(corpus: Corpus, text: str) -> list[Mention]:
    """The different documents that a turn names, in its order."""
    parts = islice(_parts(corpus, text), _PARTS_READ)
    found = [one for part in parts for one in islice(_mentions_in(corpus, text, part), _MENTIONS_A_PART)]
    if not (surest := max(found, key=lambda one: one.probability, default=None)):
        return []
    found = [one for one in found if not _is_part_of(corpus, text, one, surest)]
    found += _everyday_brands(corpus, text, found, surest)
    found = _with_names_in_use(corpus, text, found, surest)
    whole = (_widened(corpus, text, _narrowed(text, one)) for one in found)
    runs = _runs(text, sorted(whole, key=lambda one: one.span))
    kept = [one for run in runs for one in run if _is_meant(corpus, text, one, run)]
    return [_beside(corpus, one, surest) for one in _merged(corpus, text, kept)]


def are_compared(corpus: Corpus, text: str, mentions: Sequence[Mention]) -> bool:
    """Whether the turn asks its question of each of these documents.

    It does if it says that it compares, lists their names together, or sets rival products side by side.
    """
    if len(mentions) < 2:
        return False
    if heard("compare", text):
        is_listed = any(_are_listed(text, *pair) for pair in pairwise(mentions))
        return (
            is_listed or sum(one.probability >= PROBABLE for one in mentions) > 1 or any(one.firm for one in mentions)
        )
    return any(_are_paired(corpus, text, *pair) for pair in pairwise(mentions))


def joined_names(text: str, mentions: Sequence[Mention]) -> list[Span]:
    """All that only says which documents are meant: the names, what joins them, and a clause like "and does B?"."""
    spans = []
    for run in _runs(text, mentions):
        start = min(span.start for span in (run[0].span, *run[0].words))
        lead_in = cue("before_names").search(fold_aligned(text), 0, start)
        spans += [span for one in run for span in (one.span, *one.words)]
        spans.append(Span(lead_in.start() if lead_in else start, run[-1].span.end))
        if len(run) < len(mentions) and (echo := _echo(text, Span(run[0].span.start, run[-1].span.end))):
            spans.append(echo)
        elif len(run) > 1 and (preamble := _preamble(text, Span(start, run[-1].span.end))):
            spans.append(preamble)
    return spans


def _parts(corpus: Corpus, text: str) -> Iterator[Span]:
    """The text between the words and marks that can part two names."""
    folded = fold_aligned(text)
    joints = (one for one in cue("between_names").finditer(folded) if not _is_in_a_name(corpus, folded, one.start()))
    edges = [0, *(at for match in joints for at in match.span()), len(text)]
    return (span for span in map(Span, edges[::2], edges[1::2]) if span.of(text).strip())


def _mentions_in(corpus: Corpus, text: str, part: Span) -> Iterator[Mention]:
    """The likeliest mention in a part of the text, and then the sure ones on either side of it."""
    if not (found := likeliest_mention(Matcher(corpus, part.of(text), load_model()), (), _POSSIBLE_BESIDE_A_NAME)):
        return
    mention = _moved(found, part.start)
    yield mention
    if mention.probability >= PROBABLE:
        for rest in (Span(part.start, mention.span.start), Span(mention.span.end, part.end)):
            yield from (one for one in _mentions_in(corpus, text, rest) if one.firm and one.distinctive)


def _everyday_brands(corpus: Corpus, text: str, found: Sequence[Mention], surest: Mention) -> list[Mention]:
    """Words such as "State", too common to be names alone, that have a capital and open a rival product's name."""
    brands = []
    for token in tokens_of(text)[:_TOKENS_READ] if surest.firm else ():
        span = Span(token.start, token.end)
        if span.of(text).istitle() and not any(one.span.start <= span.start < one.span.end for one in found):
            keys = directory_of(corpus.listings).having(token.term)
            tried = (Mention((key,), (key,), (key,), 0.0, False, span, (span,)) for key in islice(keys, _RIVALS_TRIED))
            fitting = [one for one in tried if _are_rivals(corpus, one, surest) and _opens_a_name(corpus, text, one)]
            brands += fitting if len(fitting) == 1 else []
    return brands


def _with_names_in_use(corpus: Corpus, text: str, found: list[Mention], surest: Mention) -> list[Mention]:
    """With capitalised words that are listed beside a sure name, and that only one document's text uses as a name.

    So a scheme or a company is known although the document's title does not have it.
    """
    for match in islice(_CAPITALISED.finditer(text), _PARTS_READ) if surest.firm else ():
        kind = cue("kind_after_name").match(fold_aligned(text), match.end())
        span = Span(match.start(), (kind or match).end())
        apart = [one for one in found if one.span.end <= span.start or span.end <= one.span.start]
        if any(one.probability >= _LIKELY_BESIDE_A_NAME for one in found if one not in apart):
            continue
        unknown = _widened(corpus, text, Mention((), (), (), _LIKELY_BESIDE_A_NAME, False, span, (span,)))
        pair = sorted((unknown, surest), key=lambda one: one.span)
        if _are_listed(text, *pair) and (key := only_user(corpus, match[0])) and key not in surest.tied:
            found = [*apart, replace(unknown, keys=(key,), favoured=(key,), tied=(key,))]
    return found


def _narrowed(text: str, mention: Mention) -> Mention:
    """Without the question's words at its ends, which a title may have too, as in "does Acme cover kites?"."""
    folded, (start, end) = fold_aligned(text), mention.span
    for word in cue("never_in_a_name").finditer(folded):
        if start < word.start() and word.end() < end:
            start = word.end()
        elif start < word.start() < end:
            end = word.start()
    *others, last = tokens_of(text[start:end])
    typed = text[start + last.start : end]
    is_common = typed.islower() and (last.is_stop_word or last.term in load_model().everyday)
    if others and is_common and not heard("kind", typed) and cue("question_goes_on").match(folded, end):
        end = start + others[-1].end
    if (start, end) == mention.span:
        return mention
    return replace(mention, span=Span(start, end), words=(Span(start, end),))


def _widened(corpus: Corpus, text: str, mention: Mention) -> Mention:
    """With the capitalised words beside a name, as in "the UPS Hawaii agreement", and "one" or "plans" after it."""
    start, end = mention.span
    before = _CAPITALISED_BEFORE.search(text, 0, start)
    after = cue("after_names").match(fold_aligned(text), end) or _CAPITALISED_AFTER.match(text, end)
    return replace(mention, span=Span(before.start() if before else start, after.end() if after else end))


def _is_meant(corpus: Corpus, text: str, mention: Mention, run: Sequence[Mention]) -> bool:
    """Whether the words are a name. Doubtful ones must stand in a list with a likely name, or echo the question."""
    if _is_plain(text, mention, run) and not _opens_a_name(corpus, text, mention):
        return False
    if mention.probability >= PROBABLE:
        return True
    in_list = len(run) > 1 and any(one.probability >= _LIKELY_BESIDE_A_NAME for one in run)
    if mention.probability >= _LIKELY_BESIDE_A_NAME or _opens_a_name(corpus, text, mention):
        return in_list or _echo(text, mention.span) is not None
    return in_list and not text[mention.span.end :].startswith((",", "，"))


def _is_plain(text: str, mention: Mention, run: Sequence[Mention]) -> bool:
    """Whether lower-case words lead to a list of capitalised names, as in "an illness with Acme or Bolt"."""
    first, *others = run
    if mention is not first or len(others) < 2 or any(one.span.of(text).islower() for one in others):
        return False
    typed, gap = mention.span.of(text), fold_aligned(text[mention.span.end : others[0].span.start])
    return typed.islower() and not heard("kind", typed) and bool(cue("leads_to_names").fullmatch(gap))


def _opens_a_name(corpus: Corpus, text: str, mention: Mention) -> bool:
    typed = [token.text for token in tokens_of(mention.span.of(text))]
    size = 1 if typed[0].isascii() else 2
    names = names_of(corpus.listings[mention.keys[0]])
    return any([token.text for token in name.tokens[:size]] == typed[:size] for name in names)


def _are_rivals(corpus: Corpus, one: Mention, other: Mention) -> bool:
    first, second = (corpus.listings[mention.keys[0]].schema for mention in (one, other))
    return first == second and is_product(first)


def _are_paired(corpus: Corpus, text: str, one: Mention, other: Mention) -> bool:
    weaker, surer = sorted((one, other), key=lambda mention: mention.probability)
    typed = weaker.span.of(text)
    is_brand = _opens_a_name(corpus, text, weaker)
    if _are_listed(text, one, other) or _echo(text, other.span):
        if surer.firm:
            return is_brand or weaker.probability >= _LIKELY_BESIDE_A_NAME
        return weaker.probability >= PROBABLE and not typed.islower()
    if _is_one_name(corpus, text, one, other) or cue("in_a_place").search(fold_aligned(text), 0, weaker.span.start):
        return False
    if _are_rivals(corpus, one, other):
        is_plainly_named = (is_brand or weaker.firm) and not typed.islower()
        return weaker.probability >= (PROBABLE if is_plainly_named else _SURE_APART)
    # A law that is named beside a contract is what is asked about. Two documents of one kind are compared.
    schemas = {corpus.listings[mention.keys[0]].schema for mention in (one, other)} - {None}
    are_proper = not any(mention.span.of(text).islower() for mention in (one, other))
    return len(schemas) < 2 and is_brand and are_proper and weaker.probability >= _SURE_APART


def _is_one_name(corpus: Corpus, text: str, one: Mention, other: Mention) -> bool:
    """Whether a brand runs straight on into the middle of a product's title, as a parent company's may."""
    return not text[one.span.end : other.span.start].strip() and not _opens_a_name(corpus, text, other)


def _runs(text: str, mentions: Sequence[Mention]) -> list[list[Mention]]:
    """The mentions, with those that stand in one list together."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        if runs and _are_listed(text, runs[-1][-1], mention):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return runs


def _are_listed(text: str, one: Mention, other: Mention) -> bool:
    """Whether nothing stands between two names but a joint such as "or", and words that ask nothing."""
    gap = text[one.span.end : other.span.start]
    if heard("sentence_ends", gap):
        return False
    return (bool(heard("joins_names", gap)) and not _asks(gap)) or bool(cue("bare_comma").fullmatch(fold_aligned(gap)))


def _echo(text: str, name: Span) -> Span | None:
    """The clause around a name, if it only repeats an earlier question: "and does B?", "What about B?", "B呢"."""
    folded = fold_aligned(text)
    breaks = [Span(*one.span()) for one in cue("clause_ends").finditer(folded)]
    before = [one for one in breaks if one.end <= name.start]
    closing = next((one for one in breaks if one.start >= name.end), Span(len(text), len(text)))
    around = f"{text[before[-1].start : name.start]} {text[name.end : closing.start]}" if before else ""
    return Span(before[-1].start, closing.start) if heard("echoes", around) and not _asks(around) else None


def _preamble(text: str, names: Span) -> Span | None:
    """The clause around a list of names, if it only brings them up before the question: "I'm torn between A and B."."""
    folded = fold_aligned(text)
    closing = cue("preamble_ends").match(folded, names.end)
    start = max((one.end() for one in cue("clause_ends").finditer(folded, 0, names.start)), default=0)
    is_bare = heard("first_person", text[start:]) and len(content_words(text[start : names.start])) <= _PREAMBLE_WORDS
    if closing and is_bare and _asks(without("comparing", text[closing.end() :])):
        return Span(start, closing.end())
    return None


def _asks(text: str) -> bool:
    """Whether the text has words of a question, apart from those that join or describe names."""
    return bool(content_words(without("kind", without("around_names", without("joins_names", text)))))


def _beside(corpus: Corpus, mention: Mention, surest: Mention) -> Mention:
    """Of the documents that a name fits, those of the surest one's kind are meant."""
    schema = corpus.listings[surest.keys[0]].schema
    alike = [key for key in mention.keys if corpus.listings[key].schema == schema and key not in surest.tied]
    tied = [key for key in mention.tied if key in alike]
    return replace(mention, tied=tuple(tied)) if tied and mention is not surest else mention


def _is_part_of(corpus: Corpus, text: str, mention: Mention, surest: Mention) -> bool:
    """Whether the words are those of a plan or a benefit in the document that the turn surely names."""
    if mention.keys[0] in surest.tied or mention is surest or (mention.firm and mention.distinctive):
        return False
    if _opens_a_name(corpus, text, mention) and _are_rivals(corpus, mention, surest):
        return False
    document, words = corpus.document(surest.keys[0]), mention.span.of(text)
    terms = {token.term for token in tokens_of(words) if token.text.isascii()}
    return terms <= proper_names(document) and has_words(document, words)


def _is_in_a_name(corpus: Corpus, folded: str, offset: int) -> bool:
    """Whether a Chinese character that may join two names is here part of one, as 和 is of 共和国."""
    pairs = folded[offset - 1 : offset + 1], folded[offset : offset + 2]
    return not folded[offset].isascii() and all(map(directory_of(corpus.listings).having, pairs))


def _moved(mention: Mention, offset: int) -> Mention:
    span, *words = (Span(start + offset, end + offset) for start, end in (mention.span, *mention.words))
    return replace(mention, span=span, words=tuple(words))


def _merged(corpus: Corpus, text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """A name with an "and" in it, or a contract's two parties, are one mention.

    Beside a document's name, a word that only its text has is what is asked about.
    """
    merged: list[Mention] = []
    for mention in mentions:
        if merged and (merged[-1].keys[0] in mention.tied or mention.keys[0] in merged[-1].tied):
            last = merged.pop()
            named = [one for one in (last, mention) if _is_in_names(corpus, text, one)] or [last, mention]
            surer = max(named, key=lambda one: (-len(one.tied), one.probability))
            words = tuple(span for one in named for span in one.words)
            mention = replace(surer, span=Span(named[0].span.start, named[-1].span.end), words=words)
        merged.append(mention)
    return merged


def _is_in_names(corpus: Corpus, text: str, mention: Mention) -> bool:
    own = {token.term for name in names_of(corpus.listings[mention.keys[0]]) for token in name.tokens}
    return any(token.term in own for token in tokens_of(mention.span.of(text)))
