"""Words that may name a document that is not here, though they may also be a topic."""

import re
from collections.abc import Iterator, Sequence

from doc2dial.core.document import Span
from doc2dial.core.text import fold, fold_aligned, letters
from doc2dial.dialogue.language import cue, heard, is_product, pattern
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.forms import forms_of, names_of, tokens_of
from doc2dial.dialogue.names.model import load_model
from doc2dial.dialogue.names.usage import has_words, is_country
from doc2dial.retrieval.corpus import Corpus

_UNCOMMON = 0.75  # the least novelty of a word that could be a brand
_NEEDING_A_CAPITAL = ("opening", "after_label")
_HAN_FRAMES = ("han_kind", "han_label", "han_alone")


def stranger_in(corpus: Corpus, text: str, key: int, labels: Sequence[str]) -> str:
    """Words of the turn that stand where a rival of this document would be named, and that it does not have.

    For a product that is a brand or a variant's letter, for a law another law, and for a local rule another place.
    `labels` are things that a document has one of, such as "grace period".
    """
    listing = corpus.listings[key]
    found = [*_brands(text, labels), *_product_names(corpus, text)] if is_product(listing.schema) else []
    for frame in ("variant", "place"):
        if heard(f"stranger_{frame}", listing.title):
            found += _framed(text, [frame], labels)
    if heard("law_kind", listing.identity.kind):
        found += [name for name in _framed(text, ["law"], labels) if not _is_a_title(corpus, fold(name))]
    own = " ".join(token.text for name in names_of(listing) for token in name.tokens)
    lacking = (name for name in found if letters(name) not in letters(own))
    return next((name for name in lacking if not has_words(corpus.document(key), name)), "")


def absent_law(corpus: Corpus, text: str) -> Span | None:
    """A law whose words the turn asks for, and which is not here, though other documents may cite it."""
    match = heard("cited_law", text)
    return Span(*match.span("name")) if match and not _is_a_title(corpus, match["name"]) else None


def _is_a_title(corpus: Corpus, law: str) -> bool:
    """Whether the folded name holds a document's name or abbreviates one.

    People confuse the kinds of regulation, but a statute is not the measures that carry it out.
    """
    *_, kind = cue("law_kind").finditer(law)
    spread = ".*".join(law[: kind.start()])
    fits = re.compile(f"{spread}(?:办法|.*(?<!办)法)" if heard("statute", kind[0]) else spread)
    keys = directory_of(corpus.listings).having(law[kind.start() - 1])
    names = ("".join(token.text for token in one.tokens) for key in keys for one in names_of(corpus.listings[key]))
    return any(fits.search(name) or law.endswith(name) for name in names)


def _framed(text: str, frames: Sequence[str], labels: Sequence[str]) -> Iterator[str]:
    label = "|".join("[- ]".join(map(re.escape, re.split("[- ]", fold(one)))) for one in labels) or "(?!)"
    for frame in frames:
        filled = pattern(f"stranger_{frame}").replace("LABEL", label)
        yield from (text[slice(*one.span("name"))] for one in re.finditer(filled, fold_aligned(text), re.VERBOSE))


def _brands(text: str, labels: Sequence[str]) -> Iterator[str]:
    """Uncommon words, or several with capitals, that stand where a provider's name can."""
    model = load_model()
    for frame in ("subject", "held_with", *_NEEDING_A_CAPITAL):
        for name in _framed(text, [frame], labels):
            tokens, has_capitals = tokens_of(name), all(word[0].isupper() for word in name.split())
            is_new = len(tokens) == 1 and not name.isupper() and tokens[0].term not in model.everyday
            fits = (is_new or len(tokens) > 1) if has_capitals else (is_new and frame not in _NEEDING_A_CAPITAL)
            if fits and not is_country(name):
                yield name
    for name in _framed(text, _HAN_FRAMES, labels):
        if any(model.novelty(form.text) >= _UNCOMMON for form in forms_of(tokens_of(name))):
            yield name


def _product_names(corpus: Corpus, text: str) -> Iterator[str]:
    """A follow-up of several capitalised words, one of which titles here have too: "and Royal Plus?"."""
    if match := heard("follow_up_alone", text):
        name, directory = text[slice(*match.span("name"))], directory_of(corpus.listings)
        if " " in name and name.istitle() and any(directory.having(token.term) for token in tokens_of(name)):
            yield name
