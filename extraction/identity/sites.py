"""Web and mail addresses as signs of who published a document."""

import re
from collections import Counter

from doc2dial.core.text import letters
from doc2dial.extraction.identity.words import ADDRESS, SHARED_SITES, TRADES, is_ordinary, is_proper

_HOST = re.compile(r"(?:https?://|@)?((?:[a-z\d-]+\.)+[a-z]{2,})")
_TRADE = re.compile(rf"(?<=...)(?:{'|'.join(sorted(word for word in TRADES if len(word) > 3))}|online)+$")
_ENDINGS = frozenset({"com", "co", "org", "net", "gov", "govt", "edu", "ac", "www"})
_PUBLIC_BODY = 0.4  # what a link to .org or .gov counts for, since most are to regulators
_MAIN_PUBLIC_BODY = 0.8
_ONE_LINK = 0.7
_MOST_SITES = 8
_MOST_WORDS = 4
_MOST_TRIED = 100
_SHORTEST_PART = 4


def sites_in(text: str) -> dict[str, float]:
    """The names of the sites that the text links to, such as "acme" for www.acme.co.uk, each with a weight up to 1."""
    links = _links(text).most_common(_MOST_SITES)
    return {
        site: (1 if not public else _MAIN_PUBLIC_BODY if count == links[0][1] > 1 else _PUBLIC_BODY)
        * (_ONE_LINK if count == 1 else 1)
        * (count / links[0][1]) ** 0.5
        for (site, public), count in reversed(links)
    }


def _links(text: str) -> Counter[tuple[str, bool]]:
    """The links to each site, and whether that is a public body's."""
    links: Counter[tuple[str, bool]] = Counter()
    for address in ADDRESS.findall(text):
        if host := _HOST.match(address.lower()):
            labels = [label for label in host[1].split(".")[:-1] if label not in _ENDINGS]
            site, public = "".join(labels[-1:]).replace("-", ""), bool(re.search(r"\.(?:org|govt?)\b", host[1]))
            if len(site) > (2 if public else 1) and site not in SHARED_SITES:
                links[site, public] += 1
    return links


def spelled_out(site: str, words: str, weight: float) -> str:
    """The words that a site's name spells or begins with, as "Harbour Bank" for harbourbank.com. Empty if none do."""
    found = [""]
    start = site[: _SHORTEST_PART - 1]
    for opening in {start, start.title(), start.upper()}:
        for rest in words.split(f" {opening}", _MOST_TRIED)[1:]:
            following = f"{opening}{rest[: 2 * len(site)]}".split()[:_MOST_WORDS]
            phrases = (" ".join(following[: count + 1]) for count in range(len(following)))
            found += [each for each in phrases if site.startswith(letters(each)) and _is_name(each, site, weight)]
    return max(sorted(found), key=lambda phrase: (len(phrase), not phrase.isupper(), found.count(phrase)))


def bare_name(site: str, weight: float) -> str:
    """Guess a brand that the text never prints from its main site's name: "Acme" for acmeinsurance.com."""
    name = _TRADE.sub("", site)
    return name.title() if weight >= _ONE_LINK and name.isalpha() and is_proper(name) else ""


def _is_name(phrase: str, site: str, weight: float) -> bool:
    """Whether a phrase that starts a site's name is a brand. A lone ordinary word must spell the whole name."""
    if phrase[0].islower():
        return " " not in phrase and is_proper(phrase) and weight > _MAIN_PUBLIC_BODY
    return letters(phrase) == site or " " in phrase or not is_ordinary(phrase)


def is_site_of(name: str, site: str) -> bool:
    spelt, first = letters(name), letters(name.split()[0])
    starts_alike = len(first) >= _SHORTEST_PART and site.startswith(first)
    return spelt == site or starts_alike or (len(site) >= _SHORTEST_PART and spelt.startswith(site))
