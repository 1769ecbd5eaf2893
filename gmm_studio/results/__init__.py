"""A run in words and tables, for the window, the report and the terminal alike."""
