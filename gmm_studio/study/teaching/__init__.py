"""Lessons, tours, made-up tables and starts set by hand."""
