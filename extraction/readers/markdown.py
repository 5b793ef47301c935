"""Markdown: its headings give the tree, and a single leading `#` line is the title."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_block
from markdown_it.tree import SyntaxTreeNode

from doc2dial.core.blocks import Block, Kind, Reading, Style
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.embedded import inline_picture_text
from doc2dial.extraction.readers.flow import decode, joint, paragraph
from doc2dial.extraction.readers.markup import StyledPiece, blocks_of, with_title
from doc2dial.extraction.readers.symbols import BULLET, check_box
from doc2dial.extraction.readers.tables import GridCell, table
from doc2dial.extraction.readers.text import Wrapping

_DEEPEST = 100  # levels of the syntax tree; the parser drops all that follows a deeper block


def _too_deep(state: rules_block.StateBlock, start: int, end: int, silent: bool) -> bool:
    """A parser rule that reads lists and quotations near the nesting limit as plain paragraphs."""
    return state.level >= _DEEPEST - 3 and rules_block.paragraph(state, start, end, silent)


_PARSER = MarkdownIt("commonmark", {"html": False, "inline_definitions": True, "maxNesting": _DEEPEST})
_PARSER.enable(["table", "strikethrough"])
_PARSER.block.ruler.before("blockquote", "too_deep", _too_deep)
_PARSER.disable("text_join")  # so that an escaped bracket is not taken for the start of a tag
# Other angle brackets stay as text: in a contract they mark blanks such as <name>.
_EMBEDDED_HTML = re.compile(r"<!--.*-->|</?(?:html|table|p|div|center|h[1-6]|[ou]l|details)\b.*>", re.DOTALL)
_FRONT_MATTER = re.compile(r"---\r?\n[\w-]+:.*\n(?:.*\S.*\n){0,100}?---\r?\n")
_BREAK_TAG = re.compile(r"<br ?/?>")
_STYLE_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|font)(?: \w+=[^<>]*)?>")
# Tags that may hide words or stand for a value, so that the line must be read as HTML.
_HTML_NEEDED = re.compile(r"<(?:s|del|strike|input|select)\b[^<>]*>|<(?:span|font) [^<>]*(?:style|color|hidden)|<!--")
_ESCAPED_TAG = re.compile(
    r"&lt;(?:/?(?:s|del|strike|input|select|option|span|font|b|i|u|em|strong|br|ins)(?:/| .*?)?|!--.*?--)&gt;",
    re.DOTALL,
)
_TEX_FRACTION = re.compile(r"\$(\d*) ?\\[dt]?frac\{(\d+)\}\{(\d+)\}\$")
_TASK = re.compile(r"\[([ xX])\] ")
_ADDRESS = re.compile(r"[a-z]+:|[/#.]|[\w/-]+\.[a-z]{2,4}\b", re.ASCII)


def read_markdown(name: str, data: bytes, limits: Limits) -> Reading:
    text = decode(data, limits).replace("\xa0", " ")
    text = _TEX_FRACTION.sub(lambda match: f"{match[1]} {match[2]}/{match[3]}".lstrip(), text)
    front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    tree = SyntaxTreeNode(_PARSER.parse(text.removeprefix(front)))
    sources = (node.children[0].content for node in tree.walk() if node.type == "paragraph")
    wrapping = Wrapping([line.strip() for source in sources for line in source.splitlines()])
    blocks = [block for block in _blocks(tree, wrapping, limits) if block.text]
    blocks = with_title(blocks) if blocks and blocks[0].level == 1 else blocks
    return Reading(name, (*blocks_of([StyledPiece(front, Style())], Kind.HEADER), *blocks))


def _blocks(parent: SyntaxTreeNode, wrapping: Wrapping, limits: Limits, marker: str = "") -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield paragraph([(marker, Style()), *_pieces(node)], level=int(node.tag[1]))
            case "paragraph" if _EMBEDDED_HTML.fullmatch(source := node.children[0].content):
                yield from _html_blocks(source, limits)
            case "paragraph":
                yield from _paragraphs(node, wrapping, marker)
                for image in (each for each in node.walk() if each.type == "image"):
                    yield from inline_picture_text(str(image.attrs["src"]), limits)
            case "definition" if not _ADDRESS.match(node.meta["url"]):  # a note, in the form of a link's target
                note = f"[{node.meta['label']}]: {unquote(node.meta['url'])} {node.meta['title']}"
                yield paragraph([(note, Style())])
            case "fence" | "code_block":
                yield paragraph([(node.content, Style(font="monospace"))])
            case "table":
                yield table([_cell(cell) for cell in row.children] for part in node.children for row in part.children)
            case "ordered_list":
                counted = len({item.info for item in node.children}) == 1  # else clauses keep the numbers typed
                for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                    yield from _blocks(item, wrapping, limits, f"{number if counted else item.info}{item.markup} ")
            case "list_item":
                yield from _blocks(node, wrapping, limits, _bullet(node))
            case _:
                yield from _blocks(node, wrapping, limits)
        marker = ""


def _html_blocks(source: str, limits: Limits) -> list[Block]:
    from doc2dial.extraction.readers.html import html_blocks  # slow to import, and most files never need it

    return html_blocks(f"<body>{source}", limits)


def _bullet(item: SyntaxTreeNode) -> str:
    """Return a list item's bullet. A task's "[x]" is taken out of its text and becomes a check box."""
    first = next((node for node in item.walk() if node.type == "text"), None)
    if first and first.token and (task := _TASK.match(first.content)):
        first.token.content = first.content[task.end() :]
        return f"{check_box(task[1] != ' ')} "
    return f"{BULLET} "


def _paragraphs(node: SyntaxTreeNode, wrapping: Wrapping, marker: str) -> Iterator[Block]:
    """Lines part as in plain text, since people put a heading or a clause on each with no blank line between."""
    pieces, before = [(marker, Style())], ""
    styled = (piece for piece in _styled(node, Style()) if piece[0])
    for line in (list(group) for is_break, group in groupby(styled, lambda piece: piece[0] == "\n") if not is_break):
        text = "".join(words for words, _ in line).strip()
        if wrapping.continues(before, text):
            pieces.append((joint(before, text), pieces[-1][1]))
        elif before:
            yield paragraph(pieces)
            pieces = []
        pieces += line
        before = text or before
    if before:
        yield paragraph(pieces)


def _cell(node: SyntaxTreeNode) -> GridCell:
    return GridCell("".join(text for text, _ in _pieces(node)), header=node.type == "th")


def _pieces(node: SyntaxTreeNode) -> list[tuple[str, Style]]:
    pieces = [piece for piece in _styled(node, Style()) if piece[0]]
    for index in range(1, len(pieces) - 1):
        if pieces[index][0] == "\n":
            pieces[index] = (joint(pieces[index - 1][0], pieces[index + 1][0]), pieces[index][1])
    return pieces


def _styled(node: SyntaxTreeNode, style: Style) -> Iterator[tuple[str, Style]]:
    if node.type == "s":
        return
    if node.type == "inline" and _HTML_NEEDED.search(node.content):
        source = _ESCAPED_TAG.sub(lambda tag: html.unescape(tag[0]), _PARSER.renderInline(node.content))
        for block in _html_blocks(source.replace("\n", "<br>"), Limits()):
            for run in block.runs:
                yield block.text[run.start : run.end], style._replace(bold=run.style.bold, italic=run.style.italic)
            yield "\n", style
        return
    if node.type == "text":
        yield _STYLE_TAG.sub("", _BREAK_TAG.sub(" ", node.content)), style
    elif node.type in ("text_special", "code_inline"):
        yield node.content, style
    elif node.type in ("softbreak", "hardbreak"):
        yield "\n", style
    inner = style._replace(bold=style.bold or node.type == "strong", italic=style.italic or node.type == "em")
    last = ""
    for before, child in zip([None, *node.children], node.children, strict=False):
        for text, own in _styled(child, inner):
            # Struck words leave one space behind, not two.
            text = text.lstrip(" ") if before and before.type == "s" and last == " " else text
            last = text[-1:] or last
            yield text, own
