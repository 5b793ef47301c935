"""From pages of pieces to blocks in reading order."""

from collections.abc import Sequence

from doc2dial.core.blocks import Backdrop, Block, Kind
from doc2dial.extraction.readers.pdf.backdrops import backdrops_of
from doc2dial.extraction.readers.pdf.furniture import set_furniture_apart
from doc2dial.extraction.readers.pdf.joining import Joiner
from doc2dial.extraction.readers.pdf.kinds import with_kinds
from doc2dial.extraction.readers.pdf.layout import apart_of, flow_of
from doc2dial.extraction.readers.pdf.lines import Flow, Paragraph, Table
from doc2dial.extraction.readers.pdf.paragraphs import paragraphs_of
from doc2dial.extraction.readers.pdf.sheet import Sheet
from doc2dial.extraction.readers.pdf.sizes import settle_sizes
from doc2dial.extraction.readers.pdf.tabulation import table_block, with_tables_continued


def blocks_of(sheets: Sequence[Sheet]) -> tuple[Block, ...]:
    body_size = settle_sizes(sheets)
    set_furniture_apart(sheets, body_size)
    flow = [item for sheet in sheets for item in _with_furniture(sheet, flow_of(sheet, body_size))]
    joiner = Joiner(sheets)
    items = list(with_tables_continued(paragraphs_of(flow, body_size)))
    backdrops = iter(backdrops_of([item for item in items if not isinstance(item, Table)], sheets))
    blocks = [
        table_block(item, joiner) if isinstance(item, Table) else _block(item, joiner, next(backdrops))
        for item in items
    ]
    return tuple(with_kinds(blocks))


def _with_furniture(sheet: Sheet, flow: Flow) -> Flow:
    apart = sorted(apart_of(sheet), key=lambda line: line.top)
    above = [line for line in apart if line.kind in (Kind.HEADER, Kind.PAGE_NUMBER) and line.top < sheet.height / 2]
    return [*above, *flow, *(line for line in apart if line not in above)]


def _block(paragraph: Paragraph, joiner: Joiner, backdrop: Backdrop | None) -> Block:
    text, runs = joiner.join(paragraph)
    return Block(text, paragraph[0].kind, paragraph[0].page, tuple(runs), backdrop=backdrop)
