from doc2dial.core.tables import cell_at, column_headers
from doc2dial.extraction.readers.tables import GridCell, table


def test_a_cell_knows_its_headers_through_merges():
    long = "Loss of the boat " * 20
    block = table(
        [
            [GridCell("Benefit", rows=2), GridCell("Plan", columns=2)],
            [GridCell("Coastal"), GridCell("Ocean")],
            [GridCell(long, rows=2), GridCell("$100"), GridCell("$200")],
            [GridCell("$300"), GridCell("$400")],
        ]
    )
    cells, cell = cell_at([block.cells], block.text.index("400"))
    headers = column_headers(cells, cell)
    assert [block.text[each.start : each.end] for each in headers] == ["Plan", "Ocean"]
    assert block.text.endswith("\n | $300 | $400")
    assert cell_at([block.cells], block.text.index("|")) is None
