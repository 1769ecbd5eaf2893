"""What a table's cells and columns are taken to mean, where that is not simply their numbers."""
