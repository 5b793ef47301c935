"""A follow-up to a list, written out as a whole question."""

from doc2dial.dialogue.bounds import read_bound
from doc2dial.dialogue.language import content_words, heard


def relisted(last: str, turn: str) -> str:
    """After "which policies cover dental?", "and maternity?" is "which policies cover maternity".

    A new bound alone keeps the topic, and "which don't?" negates it. Empty if the turn is no such follow-up.
    """
    if not (words := heard("list", last)):
        return ""
    opening, rest = last[: words.end()], last[words.end() :]
    if heard("the_others", turn):
        return "" if heard("negation", rest) else f"{opening} do not {rest.strip()}"
    if not (elliptical := heard("elliptical", turn)):
        return ""
    new = turn[slice(*elliptical.span("topic"))]
    bound, topic = read_bound(new)
    if bound and not content_words(topic):
        return f"{opening} {read_bound(rest)[1].strip(' ?？')} {new}"
    verb = heard("asks_cover", rest)
    return f"{opening} {rest[: verb.end()].strip()} {new}" if verb else f"{opening} {new}"
