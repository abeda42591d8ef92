"""A reader's spreadsheet: from a file to columns of cells, and from cells to values."""
