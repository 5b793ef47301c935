"""Reading a review table in tests."""


def shown(table, position=0):
    """Each document's status and value in one column."""
    contents = table.contents()
    column = contents.columns[position].id
    return {
        row.edition.name: (row.status(column), row.cells[column].answer.value if column in row.cells else None)
        for row in contents.rows
    }
