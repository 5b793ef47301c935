"""Reading on from the section just shown: all of it, or its neighbours."""

from collections.abc import Sequence
from dataclasses import replace

from doc2dial.core.answer import Answer, Excerpt, Note, Status
from doc2dial.core.document import Section, Span
from doc2dial.core.text import trimmed
from doc2dial.dialogue.context import Context
from doc2dial.dialogue.handlers.question import quoting
from doc2dial.dialogue.quotations import shortened
from doc2dial.dialogue.reply import one_line
from doc2dial.dialogue.request import Intent, Request

_PAGE_LETTERS = 5000


def browse(context: Context, request: Request) -> Answer:
    """Show a neighbouring section, or for "more" this one if only part was quoted, its next page, or the next."""
    state, say = context.state, request.say
    if not state.exchanges or not state.exchanges[0].quoted:
        return Answer(Status.NOT_FOUND, message=say("nothing_shown"), confidence=0.0)
    quoted = state.exchanges[0].quoted
    key, index, _ = quoted[0]
    sections = context.corpus.document(key).sections
    beyond = sections[:index][::-1] if request.intent is Intent.PREVIOUS else sections[index + 1 :]
    if request.intent is Intent.MORE:
        rest = _unread(sections[index].text, _spans_in(quoted, key, index), is_reading=bool(state.progress))
        if rest.end > rest.start:
            return read_out(context, request, key, sections[index], rest)
        beyond = tuple(one for one in beyond if not _is_whole(one.text, _spans_in(quoted, key, one.index)))
    if section := next((one for one in beyond if one.text.strip()), None):
        return read_out(context, request, key, section, Span(0, len(section.text)))
    return Answer(Status.NOT_FOUND, message=say("nothing_further"), confidence=0.0)


def _spans_in(quoted: Sequence[Excerpt], key: int, index: int) -> list[Span]:
    return [one.span for one in quoted if (one.key, one.section) == (key, index)]


def _is_whole(text: str, shown: Sequence[Span]) -> bool:
    return bool(shown) and not text[: shown[0].start].strip() and not text[shown[0].end :].strip()


def _unread(text: str, shown: Sequence[Span], is_reading: bool) -> Span:
    """What "more" shows of a section: what follows a page of it, or else all that a quotation was cut from.

    Where the quotation lies beyond the first page, reading starts at the quotation.
    """
    last = shown[-1]
    is_page = last == shortened(text, trimmed(text, last.start, len(text)), _PAGE_LETTERS) and last.end < len(text)
    if is_reading or is_page or _is_whole(text, shown):
        return trimmed(text, last.end, len(text))
    is_far = last.end > shortened(text, Span(0, len(text)), _PAGE_LETTERS).end
    return trimmed(text, last.start if is_far else 0, len(text))


def read_out(context: Context, request: Request, key: int, section: Section, span: Span) -> Answer:
    """Quote a span in full, or its first page. A heading without text gives its parts, and the first one's text."""
    say, sections = request.say, context.corpus.document(key).sections
    parts = [one for one in sections[section.index + 1 :] if one.parent == section.index]
    listed = "\n".join(
        [say("subsections", heading=one_line(section.heading)), *(f"- {one_line(one.heading)}" for one in parts)]
    )
    results = []
    if span.end <= span.start:
        results = [context.cite(key, section.index)]
        inside = (one for one in sections[section.index :] if one.path[: len(section.path)] == section.path)
        if (first := next((one for one in inside if one.text), None)) is None:
            return replace(quoting(context, request, (), results), message=listed if parts else section.heading)
        section, span = first, Span(0, len(first.text))
    elif span.end < len(section.text):
        parts = []
    page = shortened(section.text, span, _PAGE_LETTERS)
    results.append(context.cite(key, section.index, page))
    answer = quoting(context, request, [Excerpt(key, section.index, page)], results)
    notes = [Note(say("continues"))] if page.end < span.end else [Note(listed)] if parts else []
    return replace(answer, notes=(*notes, *answer.notes))
