"""Painting scenes: live, in charts, and on pages."""
