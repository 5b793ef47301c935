"""Reading on from the section just shown: all of it, or its neighbours."""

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
    key, index, shown = state.exchanges[0].quoted[0]
    sections = context.corpus.document(key).sections
    if request.intent is Intent.MORE:
        text = sections[index].text
        is_page = shown == shortened(text, trimmed(text, shown.start, len(text)), _PAGE_LETTERS) and shown.end < len(
            text
        )
        is_whole = not text[: shown.start].strip() and not text[shown.end :].strip()
        rest = trimmed(text, shown.end if state.progress or is_page or is_whole else 0, len(text))
        if rest.end > rest.start:
            return read_out(context, request, key, sections[index], rest)
    beyond = reversed(sections[:index]) if request.intent is Intent.PREVIOUS else sections[index + 1 :]
    if section := next((one for one in beyond if one.text.strip()), None):
        return read_out(context, request, key, section, Span(0, len(section.text)))
    return Answer(Status.NOT_FOUND, message=say("nothing_further"), confidence=0.0)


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
