"""A table's cells as a project keeps them."""

import io

import polars as pl

from gmm_studio.data.arrays import allow_pandas_types
from gmm_studio.data.table import Table


class CellGatherer:
    """Collects each column's text a part at a time, so that no whole column is ever held as Python strings."""

    def __init__(self) -> None:
        self._parts: dict[int, list[pl.Series]] = {}

    def add(self, column: int, cells: list[str | None]) -> None:
        self._parts.setdefault(column, []).append(pl.Series(f"c{column}", cells, pl.String))

    def gathered(self, shape: tuple[int, int]) -> pl.DataFrame:
        """Raises ValueError unless there are this many rows and columns."""
        texts = [
            pl.concat(self._parts.get(column) or [pl.Series(f"c{column}", [], pl.String)], rechunk=True)
            for column in range(shape[1])
        ]
        if any(len(text) != shape[0] for text in texts):
            raise ValueError("the columns differ in length")
        return pl.DataFrame(texts)


def typed_columns_as_bytes(table: Table) -> bytes | None:
    """The columns with the types that the source gave them, as Parquet. None if no file did."""
    if table.typed is None or not table.path:
        return None
    content = io.BytesIO()
    table.typed.write_parquet(content)
    return content.getvalue()


def typed_columns_from_bytes(content: bytes, shape: tuple[int, int]) -> pl.DataFrame:
    """Raises ValueError unless there are this many rows and columns."""
    allow_pandas_types()
    try:
        scan = pl.scan_parquet(io.BytesIO(content))
        if (scan.select(pl.len()).collect().item(), len(scan.collect_schema())) == shape:
            return scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        pass
    raise ValueError("the typed columns do not match the cells")
