"""Formats whose columns have types: Parquet and npy."""

import io
import math

import numpy as np
import polars as pl

from gmm_studio.data.grid import Grid
from gmm_studio.data.limits import check_size
from gmm_studio.data.table import ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.work import Work


def read_parquet(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    try:
        scan = pl.scan_parquet(io.BytesIO(content))
        check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        frame = (scan if most_rows is None else scan.head(most_rows)).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise UserError("The Parquet file is damaged: {cause}.", cause=str(error).splitlines()[0]) from None
    return (yield from grid_of(frame, frame.columns))


def read_npy(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    stream = io.BytesIO(content)
    formats = np.lib.format
    try:
        header = (
            formats.read_array_header_1_0 if formats.read_magic(stream) == (1, 0) else formats.read_array_header_2_0
        )
        shape, _, dtype = header(stream)
        if dtype.hasobject:
            raise UserError("The array holds Python objects, which are not safe to load. Save it as numbers.")
        if len(shape) not in (1, 2):
            raise UserError("The array has {count} dimensions; a table has one or two.", count=len(shape))
        check_size(shape[0], math.prod(shape[1:]) * len(dtype.names or "1"))
        array = np.load(io.BytesIO(content), allow_pickle=False)[:most_rows]
    except (ValueError, EOFError) as error:
        raise UserError("The array file is damaged: {cause}.", cause=error) from None
    columns = [array[name] for name in dtype.names] if dtype.names else list(np.atleast_2d(array.T))
    if any(column.ndim != 1 or column.dtype.kind not in "biufUS" for column in columns):
        raise UserError("The array must hold real numbers or text.")
    plain = {"b": bool, "i": np.int64, "u": np.uint64, "f": np.float64, "U": str, "S": str}
    frame = pl.DataFrame({f"c{i}": column.astype(plain[column.dtype.kind]) for i, column in enumerate(columns)})
    return (yield from grid_of(frame, list(dtype.names or [""] * len(columns))))


def grid_of(frame: pl.DataFrame, headings: list[str]) -> Work[Grid]:
    texts = []
    for place, column in enumerate(frame):
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
            text = pl.Series([None if cell is None else str(cell) for cell in column.to_list()], dtype=pl.String)
        else:
            text = column.cast(pl.String)
        texts.append(text.alias(f"c{place}"))
        yield None
    return Grid(pl.DataFrame(texts), headings=headings, typed=frame)
