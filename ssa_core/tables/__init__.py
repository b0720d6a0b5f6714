"""One reader for tables: bytes, then a grid of cells, then columns, then texts and labels."""
