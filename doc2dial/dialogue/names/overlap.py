"""Match the words of a turn against the names of each document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from doc2dial.core.document import Span
from doc2dial.core.text import fold_aligned
from doc2dial.dialogue.language import cue, word_set
from doc2dial.dialogue.names.directory import directory_of
from doc2dial.dialogue.names.forms import Form, Name, NameRole, forms_of, names_of, skipping_pairs, tokens_of
from doc2dial.dialogue.names.model import NamingModel
from doc2dial.dialogue.names.usage import proper_names
from doc2dial.retrieval.corpus import Corpus

_TOKENS_READ = 160
_DOCUMENTS_TRIED = 24
_DOCUMENTS_KEPT = 8
_RARE_WORDS_TRIED = 6
_SHORTEST_INITIALS = 3
_FEWEST_USES = 3
_SHARE_OF_USES = 0.8
# A match's strength is its novelty times its rarity among names, times one of these.
_CHARACTER = 0.15
_PAIR_OF_WORDS = 0.3
_PAIR_OF_CHARACTERS = 0.7
_NUMBER = 0.3
_CAPITALISED_BRAND = 0.9
_INEXACT = 0.6
_TWO_INITIALS = 0.25
_IN_TEXT_ONLY = 0.5
_WEAKEST_RUN = 0.2
_LEAST_STRENGTH = 0.05
# What a token that matches nothing costs a run of matches.
_STRAY_WORD = 0.4
_STRAY_CHARACTER = 0.15
_STRAY_FILLER = 0.04
_TOKENS_BEFORE_KIND = 2
_BREAK = re.compile(r"[,;?!:。、“”《》]|\. | - ")


class NameMatch(NamedTuple):
    """A form of the turn that stands for the tokens at `positions` of one of a document's names.

    `name` is None for a proper name that only the document's text has.
    """

    form: Form
    strength: float
    exact: bool
    name: Name | None = None
    positions: tuple[int, ...] = ()

    def lies_in(self, first: int, last: int) -> bool:
        return first <= self.form.first and self.form.last <= last


@dataclass(frozen=True, slots=True)
class Overlap:
    """A document's matches, and the run of tokens, `first` to `last`, in which they are strongest.

    `inside` are the matches in that run. `kind` is where a word such as "policy" closes the run.
    """

    key: int
    matches: tuple[NameMatch, ...]
    inside: tuple[NameMatch, ...]
    first: int
    last: int
    strength: float
    kind: Span | None


class Matcher:
    """One text, prepared for matching against the names in a corpus."""

    def __init__(self, corpus: Corpus, text: str, model: NamingModel) -> None:
        self.corpus = corpus
        self.directory = directory_of(corpus.listings)
        self.model = model
        self.text = text
        self.folded = fold_aligned(text)
        self.tokens = tokens_of(text)[:_TOKENS_READ]
        self.forms = list(forms_of(self.tokens, self.directory.by_form))

    def overlaps(self, also: Sequence[int] = ()) -> list[Overlap]:
        """The overlaps with the names that are most like the text, strongest first. `also` are always tried."""
        weights = {form.text: self.weight(form) for form in self.forms}
        weights |= {
            form.text: 1.0 for form in self.forms if form.first == form.last and self.is_capitalised(form.first)
        }
        weights |= {token.text: _CHARACTER for token in self.tokens if not token.text.isascii()}
        weights |= {text: _INEXACT for _, texts in self._inexact for text in texts}
        tried = [*self.directory.likeliest(weights, _DOCUMENTS_TRIED), *self._in_text, *also]
        found = [one for one in map(self.overlap, dict.fromkeys(tried)) if one and one.strength >= _WEAKEST_RUN]
        return sorted(found, key=lambda one: (-one.strength, one.key))[:_DOCUMENTS_KEPT]

    def overlap(self, key: int) -> Overlap | None:
        matches = [match for name in names_of(self.directory.listings[key]) for match in self._matches(name)]
        matched = {match.form for match in matches}
        matches += [NameMatch(form, _IN_TEXT_ONLY, True) for form in self._in_text.get(key, ()) if form not in matched]
        if not matches:
            return None
        strength, first, last = self._best_run(matches)
        if (narrowed := self._narrowed(matches, first, last)) != matches:
            matches = narrowed
            strength, first, last = self._best_run(matches)
        inside = tuple(one for one in matches if one.lies_in(first, last))
        return Overlap(key, tuple(matches), inside, first, last, strength, self._kind(first, last))

    def weight(self, form: Form) -> float:
        """How unlikely the form is to be typed by somebody who names nothing."""
        parts = self.tokens[form.first : form.last + 1]
        if len(parts) == 1:
            return _NUMBER if form.text.isdigit() else self.model.novelty(form.text)
        if all(part.stands_alone for part in parts):
            return _PAIR_OF_WORDS
        return _PAIR_OF_CHARACTERS * self.model.novelty(form.text)

    def span(self, first: int, last: int) -> Span:
        return Span(self.tokens[first].start, self.tokens[last].end)

    def name_span(self, overlap: Overlap) -> Span:
        """Where the overlap's run stands in the text, up to the end of its kind."""
        start, end = self.span(overlap.first, overlap.last)
        return Span(start, max(end, overlap.kind.end if overlap.kind else 0))

    def is_capitalised(self, position: int) -> bool:
        """Whether the token has a capital that the start of a sentence does not explain."""
        token = self.tokens[position]
        typed = self.text[token.start : token.end]
        opens = self.text[: token.start].rstrip()[-1:] in ("", ".", "?", "!")
        return len(typed) > 1 and not typed[opens:].islower() and typed.isascii() and typed.isalpha()

    @cached_property
    def rare_words(self) -> list[Form]:
        """The English words of the text that are not in everyday use, or are in capitals as initials are."""
        single = (form for form in self.forms if form.first == form.last and form.text.isalpha())
        return [form for form in single if form.text not in self.model.everyday or self._is_in_capitals(form.first)]

    def _is_in_capitals(self, position: int) -> bool:
        typed = self.span(position, position).of(self.text)
        return len(typed) >= _SHORTEST_INITIALS and typed.isupper() and not self.text.isupper()

    @cached_property
    def _inexact(self) -> list[tuple[Form, list[str]]]:
        """What each rare word may stand for: as initials, in capitals, or as a misspelt or shortened word."""
        found = []
        for form in self.rare_words:
            token = self.tokens[form.first]
            texts = [token.text.upper()] if len(token.text) > 2 or self.is_capitalised(form.first) else []
            if not self.directory.having(form.text):
                texts += self.directory.resembling(form.text)
            found.append((form, texts))
        return found

    @cached_property
    def _in_text(self) -> dict[int, list[Form]]:
        """Rare words that mainly one document uses, often and as proper names, by that document."""
        found: dict[int, list[Form]] = {}
        for form in self.rare_words[:_RARE_WORDS_TRIED]:
            users = self.directory.users(self.corpus, form.text)
            for key, passages in users.most_common(1):
                often = passages >= max(_FEWEST_USES, _SHARE_OF_USES * users.total())
                if often and form.text in proper_names(self.corpus.document(key)):
                    found.setdefault(key, []).append(form)
        return found

    def _matches(self, name: Name) -> Iterator[NameMatch]:
        skipping = skipping_pairs(tuple(token.text for token in name.tokens))
        for form in self.forms:
            if form.text in name.exact and not self._is_other_word(form, name):
                strength = self.weight(form) * self.directory.rarity(form.text)
                if self._joins(form, name):
                    strength = self.directory.rarity(form.text)
                elif self._is_brand(form, name):
                    strength = max(strength, _CAPITALISED_BRAND * self.directory.rarity(form.text))
                yield NameMatch(form, max(strength, _LEAST_STRENGTH), True, name, name.exact[form.text])
            elif form.text in skipping:
                yield NameMatch(form, _INEXACT * self.weight(form), False, name, skipping[form.text])
        for form, texts in self._inexact:
            for text in texts:
                positions = name.abbreviated.get(text.lower()) if text.isupper() else name.exact.get(text)
                if positions and form.text not in name.exact:
                    weight = _INEXACT if len(text) > 2 else _TWO_INITIALS
                    yield NameMatch(form, weight * self.directory.rarity(text), False, name, positions)

    def _narrowed(self, matches: list[NameMatch], first: int, last: int) -> list[NameMatch]:
        """Strengthen the match of a brand that many documents share, if the words beside it pick out a few."""
        exact = [one for one in matches if one.exact and one.name and one.lies_in(first, last)]
        brand = max(exact, key=lambda one: one.strength, default=None)
        if not brand or brand.form.text in self.model.everyday:
            return matches
        strength = self.weight(brand.form) * self.directory.joint_rarity({one.form.text for one in exact})
        return [
            one._replace(strength=max(one.strength, strength)) if one in exact and one.form == brand.form else one
            for one in matches
        ]

    def _is_other_word(self, form: Form, name: Name) -> bool:
        """Whether an everyday word only shares its stem with one of a company's name, as "limits" with "Limited"."""
        if name.role is not NameRole.PUBLISHER or form.first != form.last or form.text not in self.model.everyday:
            return False
        return all(token.text != self.tokens[form.first].text for token in name.tokens)

    def _is_brand(self, form: Form, name: Name) -> bool:
        """Whether the word has a capital and is a whole publisher's name or alias, as the everyday "State" may be."""
        return len(name.tokens) == 1 and name.role is not NameRole.FILE and self.is_capitalised(form.first)

    def _joins(self, form: Form, name: Name) -> bool:
        """Whether two typed words are one rare word of the name, as "one degree" is."""
        return len(name.exact[form.text]) == 1 < form.last - form.first + 1 and form.text not in self.model.everyday

    def _best_run(self, matches: Sequence[NameMatch]) -> tuple[float, int, int]:
        """The run of tokens with the greatest gain, where matches gain and stray tokens cost."""
        gains = [0.0] * len(self.tokens)
        for form, strength in strongest_by_form(matches).items():
            for position in range(form.first, form.last + 1):
                gains[position] += strength / (form.last - form.first + 1)
        best = (0.0, 0, 0)
        total, first = 0.0, 0
        for position, gain in enumerate(gains):
            if total <= 0 or self._breaks_before(position):
                total, first = 0.0, position
            total += gain or -self._stray_cost(position)
            if total > best[0]:
                best = total, first, position
        return best

    def _stray_cost(self, position: int) -> float:
        token = self.tokens[position]
        if token.term in word_set("fillers"):
            return _STRAY_FILLER
        return _STRAY_WORD if token.text.isascii() else _STRAY_CHARACTER

    def _breaks_before(self, position: int) -> bool:
        """Whether a name cannot run on into this token: after punctuation or, in Chinese, after a word such as 条例."""
        before, token = self.tokens[position - 1], self.tokens[position]
        closed = before.end in self._kind_ends and not self.directory.having(before.text + token.text)
        return (closed and not before.text.isascii()) or bool(_BREAK.search(self.folded, before.end, token.start))

    @cached_property
    def _kind_ends(self) -> set[int]:
        return {kind.end() for kind in cue("kind").finditer(self.folded)}

    def _kind(self, first: int, last: int) -> Span | None:
        """The last word such as "policy" that lies within the run or closely follows it."""
        reach = last
        while reach + 1 < len(self.tokens) and reach - last <= _TOKENS_BEFORE_KIND:
            if self._breaks_before(reach + 1) or self.tokens[reach + 1].is_stop_word:
                break
            reach += 1
        kinds = cue("kind").finditer(self.folded, self.tokens[first].end)
        near = [Span(*kind.span()) for kind in kinds if kind.start() <= self.tokens[reach].start]
        return near[-1] if near else None


def strongest_by_form(matches: Sequence[NameMatch]) -> dict[Form, float]:
    return {match.form: match.strength for match in sorted(matches, key=lambda match: match.strength)}
