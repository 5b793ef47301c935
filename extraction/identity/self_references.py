"""What a document's running text calls it, for a file whose title has no line of its own or says too little."""

import re
from collections import Counter
from collections.abc import Iterator

from doc2dial.core.text import HAN, fold_aligned, is_chinese
from doc2dial.extraction.identity.phrases import bare_title, could_be_title
from doc2dial.extraction.identity.words import CONTRACTS, KIND, ends_in_kind, is_generic, is_proper, kind_of

_OPENING = 500  # characters in which a title may run into other text
_MOST_NAMES = 4
_SEARCHED = 12_000  # characters
_CAPITALISED = r"(?:[A-Z][\w&’'-]*|[a-z]+[A-Z]\w*)"
_ENGLISH = re.compile(
    r"(?:[Tt]his|THIS|[Tt]hese|[Yy]our|called the|cited as the|choosing|Welcome to|Product:) "
    rf"((?:{_CAPITALISED} (?:(?:and|of|&) )?){{1,8}}{_CAPITALISED})"
)
_CHINESE = re.compile(
    r"“([^“”\n]{4,40})”[(（]?以?下?简?称为?“?本"  # “X合同”（以下简称“本合同”）
    r"|《([^《》\n]{4,40})》[(（]以?下?简?称|(?:项目|产品)名称[:：]\s*([^\s，。；]{4,50})"
)
_UNBROKEN = re.compile(rf"\b(?:[A-Z][A-Z&’'-]+,? ){{1,10}}[A-Z]{{3,}}\b|(?<!\S)[{HAN}][^\s，。；：\[〔]{{5,40}}(?!\S)")
_GOES_ON = re.compile(r" (?:and|of|for|on|to)\b")


def own_names(text: str) -> list[str]:
    """The names that the text gives itself most often, as in "this Acme Home Policy"."""
    patterns = (_ENGLISH,) if text.isascii() else (_ENGLISH, _CHINESE)
    counts = Counter(match[match.lastindex or 0] for each in patterns for match in each.finditer(text, 0, _SEARCHED))
    return [name for name, _ in counts.most_common() if _is_name(name)][:_MOST_NAMES]


def _is_name(name: str) -> bool:
    """Whether the words can name a document. A contract's may all be generic, as in "Licence Agreement"."""
    if is_generic(name):
        return kind_of(name) in CONTRACTS
    return is_chinese(name) or ends_in_kind(name) or is_proper(name.split()[0])


def run_in_titles(text: str) -> Iterator[str]:
    """Titles that share a line with other text, as in "Exhibit 3 SUPPLY AGREEMENT THIS AGREEMENT is made..."."""
    lines = (
        line for line in text[:_OPENING].split("\n") if not (ends_in_kind(line) and could_be_title(bare_title(line)))
    )
    titles = (_title_in(phrase) for line in lines for phrase in _UNBROKEN.findall(line))
    return (title for title in titles if title and _is_name(title))


def _title_in(phrase: str) -> str:
    """A Chinese phrase that ends in a kind of document, or capitals up to a kind of contract. Otherwise empty."""
    if is_chinese(phrase):
        return phrase if ends_in_kind(phrase) else ""
    folded = fold_aligned(phrase)
    ends = (kind.end() for kind in KIND.finditer(folded) if kind[0] in CONTRACTS)
    return phrase[: next((end for end in ends if not (_GOES_ON.match(folded, end) or KIND.match(folded, end + 1))), 0)]
