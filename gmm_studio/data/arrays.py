"""Columns that have types: in Parquet and npy files, and as a project keeps them."""

import io
import math
import os
from collections.abc import Iterator

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.grid import Grid, check_size
from gmm_studio.data.table import Kind, ReadOptions, Table
from gmm_studio.messages import UserError
from gmm_studio.work import Work

LONGEST_NPY_HEADER = 1_000_000  # enough for the most columns


def allow_pandas_types() -> None:
    """Or polars refuses a fixed time zone such as +05:30, and hands periods over as plain numbers."""
    os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
    os.environ.setdefault("POLARS_UNKNOWN_EXTENSION_TYPE_BEHAVIOR", "load_as_extension")


def read_parquet(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    allow_pandas_types()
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
        # Format 3 differs from 2 only in the encoding of its names, which are not needed yet.
        is_first = formats.read_magic(stream) == (1, 0)
        header = formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
        shape, _, dtype = header(stream, LONGEST_NPY_HEADER)
        if dtype.hasobject:
            raise UserError("The array holds Python objects, which are not safe to load. Save it as numbers.")
        if len(shape) not in (1, 2):
            raise UserError("The array has {count} dimensions; a table has one or two.", count=len(shape))
        check_size(shape[0], math.prod(shape[1:]) * len(dtype.names or "1"))
        array = np.load(io.BytesIO(content), allow_pickle=False, max_header_size=LONGEST_NPY_HEADER)[:most_rows]
    except (ValueError, EOFError) as error:
        raise UserError("The array file is damaged: {cause}.", cause=error) from None
    headings, columns = zip(*_columns_of(array, "")) if array.size else ((), ())
    check_size(len(array), len(columns))
    if any(column.dtype.kind not in "biufUSMm" for column in columns):
        raise UserError("The array must hold real numbers or text.")
    frame = pl.DataFrame({f"c{place}": _plain(column) for place, column in enumerate(columns)})
    return (yield from grid_of(frame, list(headings)))


def _columns_of(array: Array, name: str) -> Iterator[tuple[str, Array]]:
    """A field that has fields or several values gives a column for each."""
    if array.dtype.names:
        for field in array.dtype.names:
            yield from _columns_of(array[field], f"{name} {field}".strip())
    elif array.ndim == 1:
        yield name, array
    else:
        for place, column in enumerate(array.reshape(len(array), -1).T):
            yield name and f"{name} {place + 1}", column


def _plain(column: Array) -> Array:
    if column.dtype.kind == "S":
        return np.char.decode(column, errors="replace")
    floats = np.float32 if column.itemsize <= 4 else np.float64  # widened, 0.2 would be 0.20000000298
    return column.astype({"b": bool, "i": np.int64, "u": np.uint64, "f": floats}.get(column.dtype.kind, str))


def _as_clock(durations: pl.Series) -> pl.Series:
    """As h:mm:ss, which is how a spreadsheet or a text file has them."""
    nanoseconds = pl.first().dt.total_nanoseconds().abs() % 10**9
    length = pl.first().abs().dt.total_seconds()
    minutes, seconds = ((length // unit % 60).cast(pl.String).str.zfill(2) for unit in (60, 1))
    fraction = ("." + nanoseconds.cast(pl.String).str.zfill(9)).str.strip_chars_end("0").str.strip_suffix(".")
    sign = pl.when(pl.first().to_physical() < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    clock = pl.concat_str(sign, length // 3_600, pl.lit(":"), minutes, pl.lit(":"), seconds, fraction)
    return durations.to_frame().select(clock).to_series()


def grid_of(frame: pl.DataFrame, headings: list[str]) -> Work[Grid]:
    texts = []
    kinds = {}
    for place, column in enumerate(frame):
        if isinstance(column.dtype, pl.BaseExtension):  # such as pandas' periods and intervals
            column = column.ext.storage()
            kinds[place] = Kind.ANSWER
        if isinstance(column.dtype, pl.Datetime) and (column.dtype.time_zone or "").startswith(("+", "-")):
            column = column.to_physical().cast(pl.Datetime(column.dtype.time_unit, "UTC"))  # or polars cannot print it
        if column.dtype == pl.Duration:
            text = _as_clock(column)
        elif column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
            text = pl.Series([None if cell is None else str(cell) for cell in column.to_list()], dtype=pl.String)
        else:
            text = column.cast(pl.String)
        texts.append(text.alias(f"c{place}"))
        yield None
    real = np.broadcast_to([dtype.is_numeric() for dtype in frame.dtypes], frame.shape)
    return Grid(pl.DataFrame(texts), headings=headings, typed=frame, real=real, kinds=kinds)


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
