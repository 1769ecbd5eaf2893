"""A sheet that may not be the one table that it was taken for."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.data.table import Kind, Table
from gmm_studio.messages import Message
from gmm_studio.study.notice import Fix, Notice

MUCH_SHORTER = 0.8
FEWEST_LACKING = 5  # rows


def layout_notices(table: Table, columns: tuple[str, ...]) -> Iterator[Notice]:
    if table.found.get("tables") and not (table.asked.block or table.asked.header_row):
        message = Message(
            "The sheet has {count} tables, and only number {number} was read.",
            count=table.found["tables"],
            number=table.reading.block,
        )
        yield Notice("layout", message, (Fix(Message("Choose a table…"), reopen="preview"),))
    if "data sets" in table.found:
        yield Notice("layout", Message("The file has further data sets, and only the first is read."))
    if lengths := _uneven_lengths(table, columns):
        message = Message(
            "The columns have from {fewest:,} to {most:,} values, so they may be separate samples. "
            "If they are, the values in one row do not belong together.",
            fewest=min(lengths),
            most=max(lengths),
        )
        yield Notice("layout", message, (Fix(Message("Stack them"), reopen="stack"),))


def _uneven_lengths(table: Table, columns: tuple[str, ...]) -> list[int]:
    """Of columns that are filled from the top and end far apart; otherwise empty. Rows with names are not samples."""
    missing = [table.column(name).missing for name in columns]
    if max(missing, default=0) - min(missing, default=0) < FEWEST_LACKING or any(
        one.kind is Kind.TEXT and not one.missing for one in table.columns
    ):
        return []
    filled = [np.flatnonzero(~np.isnan(table.numbers(name)[table.is_data])) for name in columns]
    lengths = [len(rows) for rows in filled]
    are_packed = all(len(rows) and len(rows) >= 0.9 * (rows[-1] + 1) for rows in filled)
    return lengths if are_packed and min(lengths) < MUCH_SHORTER * max(lengths) else []
