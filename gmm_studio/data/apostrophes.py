"""The apostrophe that keeps a cell of a text file from being run as a formula."""

import polars as pl

from gmm_studio.data.numbers import numeric_cells

_FORMULA = r"^\s*[=+@-]|^[\t\r]"
_HARMLESS = r"^\s*[-+=@]*\s*$|(?i)^\s*[-+](nan|inf|infinity)\s*$"


def neutral(text: pl.Series) -> pl.Series:
    """A leading apostrophe keeps a spreadsheet from running a text cell as a formula. Numbers are left alone."""
    risky = text.str.contains(_FORMULA).fill_null(False) & text.cast(pl.Float64, strict=False).is_null()
    if risky.any():
        harmless = numeric_cells(text) | text.str.contains(_HARMLESS)
        risky &= ~harmless | text.str.starts_with('="')
        text = text.zip_with(~risky, "'" + text)
    return text.replace("", None)


def without_apostrophes(text: pl.Series) -> pl.Series:
    """Undoes `neutral`, so that a file of ours reads as its source did."""
    marked = text.str.starts_with("'").fill_null(False)
    if not marked.any():
        return text
    bare = text.str.strip_prefix("'")
    return text.zip_with(~marked | neutral(bare).ne_missing(text), bare)
