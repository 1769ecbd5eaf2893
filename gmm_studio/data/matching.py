"""Finding a table's rows again in a newer version of it."""

import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table


def matching_rows(old: Table, rows: Array, new: Table) -> Array:
    """For each of the old rows, the new row with the same cells in the columns that both have; −1 if there is none.

    Of several equal rows, the second old one matches the second new one, and so on.
    """
    if not len(rows):
        return rows
    names = [column.name for column in old.columns if column.name in new]
    keys = [f"c{place}" for place in range(len(names))]

    def keyed(table: Table, row: str) -> pl.DataFrame:
        cells = pl.DataFrame(
            [table.text(name).fill_null("").str.strip_chars().alias(key) for name, key in zip(names, keys)]
        )
        return cells.with_row_index(row).with_columns(copy=pl.int_range(pl.len()).over(keys))

    found = keyed(old, "old")[rows].join(keyed(new, "new"), on=[*keys, "copy"], how="left").sort("old")
    return found["new"].cast(pl.Int64).fill_null(-1).to_numpy()
