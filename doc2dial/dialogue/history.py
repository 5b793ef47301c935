"""The state of a conversation that arrives as text, from `ask --batch` or a chat completion."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from doc2dial.core.answer import Excerpt, Message, State
from doc2dial.core.document import Section, Span
from doc2dial.core.text import letters
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.language import heard, said
from doc2dial.dialogue.reply import GAP, PATH_SEPARATOR, one_line
from doc2dial.dialogue.request import Request, parse
from doc2dial.dialogue.state import ReplyOutcome, advance, stranger_of
from doc2dial.retrieval.terms import content_terms, terms

_MESSAGES_READ = 80
_FOREIGN_CHARACTERS = 4000
_REPLIES_TRACED = 3
_TERMS_TRACED = 40
_PASSAGES_TRACED = 12
_SHORTEST_TRACED = 12  # in UTF-8 bytes: a shorter reply may stand in any document by chance
_SHORTEST_TO_MOVE = 36
_RETOLD = 0.7  # of a reply's terms, by their idf: a section that has so many is where the reply came from
_AS_WELL = 0.9
REFUSALS = (
    *("not_found", "not_found_in", "unsure", "unsure_in", "stranger", "stranger_unsure"),
    *("no_clause", "missing", "kept_out", "clarify"),
)
_OTHER_OPENINGS = (
    *("greeting", "thanks", "help", "documents", "chosen", "contents", "no_contents", "summary", "compared"),
    *("compare_what", "matching", "looked_up", "looked_up_all", "nothing_shown", "nothing_further"),
)


def read_state(context: Context, messages: Sequence[Message]) -> State:
    """Go through the conversation as the chat did, with each reply read back from its text."""
    turns = list(_turns(messages[-_MESSAGES_READ:]))
    for position, (question, reply) in enumerate(turns):
        request = parse(context, question)
        outcome = _own(context, request, reply)
        outcome = outcome or _foreign(context, request, reply, trace=position >= len(turns) - _REPLIES_TRACED)
        context = replace(context, state=advance(context, request, outcome))
    return context.state


def _turns(messages: Sequence[Message]) -> Iterator[tuple[str, str]]:
    """Each question with all that the assistant said before the next one."""
    questions: list[str] = []
    for role, run in groupby(messages, key=lambda message: message.role):
        texts = [message.content for message in run]
        if role == "user":
            questions = texts
        else:
            yield from ((question, "") for question in questions[:-1])
            yield (questions or [""])[-1], "\n".join(texts)
            questions = []
    yield from ((question, "") for question in questions)


def _own(context: Context, request: Request, reply: str) -> ReplyOutcome | None:
    """The outcome of a reply that we rendered; None for anybody else's."""
    lines = reply.split("\n")
    refused = any(said(string, lines[0]) is not None for string in REFUSALS)
    cited = list(_cited(context, request, lines))
    if not (refused or cited or any(said(string, lines[0]) is not None for string in _OTHER_OPENINGS)):
        return None
    offers = [
        at for at, line in enumerate(lines) if any(said(one, line) is not None for one in ("clarify", "elsewhere"))
    ]
    titles = [choice["title"] for line in lines[offers[-1] :] if (choice := _choice(line))] if offers else []
    choices = tuple(
        key for title in titles if (key := context.directory.by_title.get(title)) in context.allowed and key
    )
    quoted = tuple(excerpt for _, excerpts in cited for excerpt in excerpts)
    return ReplyOutcome(
        not refused, quoted, tuple(key for key, _ in cited[:1]), choices, stranger=stranger_of(lines[0])
    )


def _choice(line: str) -> dict[str, str] | None:
    number, _, title = line.partition(". ")
    return {"title": title} if number.isdecimal() else None


def _cited(context: Context, request: Request, lines: Sequence[str]) -> Iterator[tuple[int, list[Excerpt]]]:
    """For each source line, its document and the places of the quotation above it, if that is still there."""
    start = 0
    keys: list[int] = []
    for end, line in enumerate(lines):
        source = said("source", line)
        if not (place := source and said("place", (said("in_file", source["place"]) or source)["place"])):
            continue
        path = place["path"].split(PATH_SEPARATOR)
        above = lines[start:end]
        quotations = [above[at:] for at, one in enumerate(above) if one.startswith("“") and above[-1].endswith("”")]
        # A quotation from the same document as the one before gives no title.
        titled = _titled(context, request, path[0])
        found = (
            (key, excerpts)
            for key in (titled + keys if len(path) > 1 or not keys else keys + titled)
            for quotation in quotations[:2]
            if (excerpts := _located(context, key, "\n".join(quotation)[1:-1], path[-1], place["page"]))
        )
        if cited := next(found, None) or next(((key, []) for key in titled), None):
            keys = [cited[0]]
            yield cited
        start = end + 1


def _titled(context: Context, request: Request, shown: str) -> list[int]:
    """The documents whose title may have been shortened to this, those under discussion first."""
    exact = context.directory.by_title.get(shown)
    titles = context.directory.by_title.items() if exact is None and GAP in shown else ()
    keys = [key for title, key in titles if _fits(shown, title)] if exact is None else [exact]
    discussed = {*request.documents, *context.state.focus}
    return sorted((key for key in keys if key in context.allowed), key=lambda key: key not in discussed)


def _fits(shown: str, name: str) -> bool:
    head, gap, tail = shown.partition(GAP)
    return name == shown or bool(gap and name.startswith(head) and name.endswith(tail))


def _located(context: Context, key: int, quotation: str, heading: str, page: str) -> list[Excerpt]:
    """Where the quotation stands in the document. Of several places, the one under this heading and on this page."""
    runs = [run.split("\n") for run in quotation.split(f"\n{GAP}\n")]
    sections = context.corpus.document(key).sections
    found = [(one, spans) for one in sections if runs[0][0] in one.text and (spans := _spans(one, runs))]
    found += [(one, [Span(0, 0)]) for one in sections if one.heading == quotation and not one.text]
    found.sort(key=lambda pair: (not _fits(heading, one_line(pair[0].heading)), _page(*pair) != page))
    return [Excerpt(key, section.index, span) for section, spans in found[:1] for span in spans]


def _page(section: Section, spans: Sequence[Span]) -> str:
    return str(section.page_at(spans[0].start))


def _spans(section: Section, runs: Sequence[Sequence[str]]) -> list[Span]:
    """The span of each run of lines, in order; none unless all are there."""
    spans, position = [], 0
    for lines in runs:
        match = re.compile(r"\s*".join(map(re.escape, lines))).search(section.text, position)
        if not match or not match[0]:
            return []
        spans.append(Span(*match.span()))
        position = match.end()
    return spans


def _foreign(context: Context, request: Request, reply: str, trace: bool) -> ReplyOutcome:
    reply = reply[:_FOREIGN_CHARACTERS]
    if not reply.strip() or heard("refusal", reply):
        return ReplyOutcome(answered=False)
    return ReplyOutcome(True, sources=_traced(context, request, reply) if trace else (), foreign_reply=reply)


def _traced(context: Context, request: Request, reply: str) -> tuple[int, ...]:
    """The documents that another assistant's reply quotes or closely retells."""
    index, size = context.corpus.index, len(reply.encode(errors="replace"))
    weights = {term: index.idf(term) for term in content_terms(reply)}
    if size < _SHORTEST_TRACED or not weights:
        return ()
    searched = dict.fromkeys(sorted(weights, key=weights.__getitem__, reverse=True)[:_TERMS_TRACED], 1.0)
    discussed = request.documents or context.state.focus or request.likely
    hits = index.by_words(searched, _PASSAGES_TRACED, discussed) if discussed else []
    if size >= _SHORTEST_TO_MOVE:
        hits += index.by_words(searched, _PASSAGES_TRACED, context.allowed)
    shares: dict[int, float] = {}
    for key, number in dict.fromkeys(
        (one.key, context.corpus.passages(one.key).spans[one.passage].section) for one in hits
    ):
        section = context.section(key, number)
        text = f"{section.heading}\n{section.text}"
        held = set(terms(text))
        share = sum(weight for term, weight in weights.items() if term in held) / sum(weights.values())
        shares[key] = max(shares.get(key, 0.0), share + (letters(reply) in letters(text)) * (1 - _AS_WELL))
    least = max(_RETOLD, _AS_WELL * max(shares.values(), default=0.0))
    sources = [key for key, share in shares.items() if share >= least]
    return tuple([key for key in sources if key in discussed] or sources)
