"""Markdown: its headings give the tree, and a single leading `#` line is the title."""

from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from doc2dial.core.blocks import Block, Kind, Reading, Style
from doc2dial.core.limits import Limits
from doc2dial.extraction.readers.flow import GridCell, decode, joint, paragraph, table

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def read_markdown(name: str, data: bytes, limits: Limits) -> Reading:
    blocks = [block for block in _blocks(SyntaxTreeNode(_PARSER.parse(decode(data, limits)))) if block.text]
    if blocks and blocks[0].level == 1 and sum(block.level == 1 for block in blocks) == 1:
        title, *rest = blocks
        blocks = [replace(title, kind=Kind.TITLE, level=None)]
        blocks += [replace(block, level=block.level - 1) if block.level else block for block in rest]
    return Reading(name, tuple(blocks))


def _blocks(parent: SyntaxTreeNode, marker: str = "") -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield paragraph([(marker, Style()), *_pieces(node)], level=int(node.tag[1]))
            case "paragraph":
                yield paragraph([(marker, Style()), *_pieces(node)])
            case "fence" | "code_block":
                yield paragraph([(node.content, Style(font="monospace"))])
            case "table":
                yield table([_cell(cell) for cell in row.children] for part in node.children for row in part.children)
            case "ordered_list":
                for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                    yield from _blocks(item, f"{number}{item.markup} ")
            case "list_item":
                yield from _blocks(node, "• ")
            case _:
                yield from _blocks(node)
        marker = ""


def _cell(node: SyntaxTreeNode) -> GridCell:
    return GridCell("".join(text for text, _ in _pieces(node)), header=node.type == "th")


def _pieces(node: SyntaxTreeNode) -> list[tuple[str, Style]]:
    pieces = [piece for piece in _styled(node, Style()) if piece[0]]
    for index in range(1, len(pieces) - 1):
        if pieces[index][0] == "\n":
            pieces[index] = (joint(pieces[index - 1][0], pieces[index + 1][0]), pieces[index][1])
    return pieces


def _styled(node: SyntaxTreeNode, style: Style) -> Iterator[tuple[str, Style]]:
    if node.type in ("text", "code_inline"):
        yield node.content, style
    elif node.type in ("softbreak", "hardbreak"):
        yield "\n", style
    inner = style._replace(bold=style.bold or node.type == "strong", italic=style.italic or node.type == "em")
    for child in node.children:
        yield from _styled(child, inner)
